// A word is a run of letters and digits, extended across each mark of punctuation that joins it to
// another run: the point of 3.50, the ampersand of AT&T, the apostrophe of O'Brien. It may then
// take a final full stop as an abbreviation, and give up its clitics. Addresses and other fixed
// forms are tried first. Every decision reads at most one run ahead, and nothing is undone, so the
// time is linear. Most words are ASCII letters before a space, and skip all of this.
#include <trellis/text/word_scanner.hpp>

#include <trellis/text/patterns.hpp>
#include <trellis/text/word_lists.hpp>

#include <algorithm>
#include <string_view>

namespace trellis::scanning {
namespace {

using unicode::is_ascii_digit;
using unicode::is_ascii_letter;
using unicode::is_one_of;

bool is_apostrophe(char32_t code) { return is_one_of(code, U"'’`´"); }

/// The length of the second word in one of `fused_words`.
std::size_t split_fused(std::string_view word) {
  const char last = unicode::ascii_lower(word.back());
  if (last == 'm' || last == 's') return 1;
  return last == 't' && unicode::ascii_lower(word[word.size() - 2]) == 'o' ? 3 : 2;
}

}  // namespace

TokenKind WordScanner::scan(std::size_t begin) {
  const std::size_t end = text_.skip_bytes(begin, is_ascii_letter);
  if (end > begin && text_.byte(end) == ' ' && !fused_words.contains(text_.slice(begin, end))) {
    tokens_.push_back({begin, end});
    return TokenKind::word;
  }
  const Character first = text_.at(begin);
  return unicode::is_word_part(first.category) ? scan_word(begin) : scan_symbol(begin, first);
}

TokenKind WordScanner::scan_word(std::size_t begin) {
  Word word{.begin = begin, .last_run = begin, .end = skip_run(begin)};
  if (const std::size_t end = match_whole(word)) return add(begin, end, TokenKind::word);
  for (Character link = text_.at(word.end); !unicode::is_blank(link.category);
       link = text_.at(word.end)) {
    // U.S.-led goes on across two marks.
    if (is_penn_ && text_.matches(word.end, ".-") && kind_before_dot(word) != TokenKind::word) {
      link = text_.at(link.end);
    }
    if (!text_.has_word_at(link.end) || !joins(word, link)) break;
    word.has_apostrophe |= is_apostrophe(link.code);
    word.last_run = link.end;
    word.end = skip_run(link.end);
  }
  const TokenKind kind = text_.byte(word.end) == '.' ? kind_before_dot(word) : TokenKind::word;
  word.end = text_.skip_attached(kind == TokenKind::word ? match_word_ending(word) : word.end + 1);
  add_word(word);
  return kind;
}

/// The end of an address or a number of fixed form that starts with the run `word`.
std::size_t WordScanner::match_whole(const Word& word) {
  const char link = text_.byte(word.end);
  if (!is_one_of(link, U".:@-_+%/") || unicode::is_blank(text_.category(word.end + 1))) {
    return no_match;
  }
  if (const std::size_t end = match_url(text_, word.begin)) return end;
  if (const std::size_t end = match_email(text_, word.begin)) return end;
  return is_ascii_digit(text_.byte(word.begin)) && !is_penn_
             ? match_dashed_number(text_, word.begin)
             : no_match;
}

/// Whether `link`, which has a run on each side, makes them one word.
bool WordScanner::joins(const Word& word, Character link) {
  const Category before = text_.category_before(word.end);
  const Character after = text_.at(link.end);
  const bool in_number = before == Category::digit && after.category == Category::digit;
  const std::string_view run = text_.slice(word.last_run, word.end);
  const auto next_length = [&] { return skip_run(link.end) - link.end; };
  if (is_apostrophe(link.code)) {
    return after.category != Category::digit && !is_elision(word, link.end);
  }
  switch (link.code) {
    case '.':
      return in_number || dot_joins(word, link.end);
    case ',':
    case ':':
    case U'．':
    case U'٫':
    case U'٬':
      return in_number;
    case '-':
    case U'‐':
    case U'‑':
      return is_penn_ || (word.last_run == word.begin && bound_prefixes.contains(run));
    case '/':
      return is_penn_ || in_number || (run.size() == 1 && (next_length() == 1 || run == "w"));
    case '&':
      return run.size() <= 3 && next_length() <= 2;
    case '*':
    case U'·':
      return unicode::is_letter(before) && after.category == Category::lower;
    default:
      return is_one_of(link.code, U"_׳״");
  }
}

/// Whether a dot lies inside an abbreviation or a name, and is not a full stop short of its space.
bool WordScanner::dot_joins(const Word& word, std::size_t after) {
  const std::size_t end = skip_run(after);
  const std::string_view run = text_.slice(word.last_run, word.end);
  if (name_endings.contains(text_.slice(after, end))) return true;
  if (is_initial(after, end)) {
    return is_initial(word.last_run, word.end) || is_hour(word) ||
           (run.size() == 2 && text_.category(word.last_run) == Category::upper);
  }
  const bool goes_on = text_.byte(end) == '.' && text_.category(end + 1) == Category::lower;
  const bool is_inner =
      word.last_run > word.begin && text_.byte(word.last_run - 1) == '.' && run.size() > 1;
  return text_.category(after) == Category::lower && (goes_on || is_inner);
}

bool WordScanner::is_elision(const Word& word, std::size_t after) {
  const std::string_view run = text_.slice(word.begin, word.end);
  if (is_penn_ || !elided_words.contains(run)) return false;
  const Character next = text_.at(after);
  if (run == "D" && next.category == Category::upper) return false;  // D'Arcy
  return next.code >= 0x80 || is_one_of(unicode::to_lower(next.code), U"aeiouhy");
}

/// Whether the run is one letter of a script that has case.
bool WordScanner::is_initial(std::size_t begin, std::size_t end) {
  const Character first = text_.at(begin);
  return (first.category == Category::upper || first.category == Category::lower) &&
         text_.skip_attached(first.end) == end;
}

/// Whether the word starts a time with no space before its a.m. or p.m.
bool WordScanner::is_hour(const Word& word) {
  const std::string_view whole = text_.slice(word.begin, word.end);
  const std::size_t letter =
      word.begin + std::min(whole.substr(0, 6).find_first_not_of("0123456789:"), whole.size());
  return letter > word.begin && (text_.matches(letter, "a.m") || text_.matches(letter, "p.m"));
}

/// Whether the dot after `word` is part of it, and as what.
TokenKind WordScanner::kind_before_dot(const Word& word) {
  if (text_.byte(word.end + 1) == '.' && text_.byte(word.end + 2) == '.') return TokenKind::word;
  const std::string_view whole = text_.slice(word.begin, word.end);
  const std::string_view run = text_.slice(word.last_run, word.end);
  if (leading_abbreviations.contains(whole) || whole == "Ms" || whole == "v") {
    return TokenKind::leading_abbreviation;
  }
  if (word.has_apostrophe) return TokenKind::word;
  if (abbreviations.contains(run)) return TokenKind::abbreviation;
  const bool is_capital = text_.category(word.last_run) == Category::upper;
  const bool is_letter = is_initial(word.last_run, word.end);
  if (is_letter &&
      (word.last_run == word.begin ? is_capital && run != "I"
                                   : is_one_of(text_.byte(word.last_run - 1), U".-"))) {
    return TokenKind::abbreviation;
  }
  if (!is_letter && !doubtful_abbreviations.contains(run)) return TokenKind::word;
  return goes_on_after(word) ? TokenKind::leading_abbreviation : TokenKind::word;
}

/// Whether what follows the dot after `word` cannot be the start of a sentence: No. 5, Wed. Oct. 4.
bool WordScanner::goes_on_after(const Word& word) {
  const std::size_t begin = text_.skip_spaces(word.end + 1);
  const Character next = text_.at(begin);
  if (next.category == Category::digit) return true;
  if (text_.matches(word.last_run, "no.")) return false;
  if (next.category != Category::upper) {
    return next.category == Category::lower || is_one_of(next.code, U",;:(") ||
           text_.byte(word.end + 1) == '-';
  }
  const std::size_t end = skip_run(begin);
  return text_.category(word.last_run) == Category::upper && text_.byte(end) == '.' &&
         abbreviations.contains(text_.slice(begin, end));
}

/// The word's end, with any symbols that belong to it: l', US$, C++, a domain's path.
std::size_t WordScanner::match_word_ending(const Word& word) {
  const Character next = text_.at(word.end);
  if (next.category != Category::symbol) return word.end;
  const std::string_view whole = text_.slice(word.begin, word.end);
  if (is_apostrophe(next.code)) {
    return text_.has_word_at(next.end) && is_elision(word, next.end) ? next.end : word.end;
  }
  if (next.code == '/' && word.last_run > word.begin && text_.byte(word.last_run - 1) == '.' &&
      name_endings.contains(text_.slice(word.last_run, word.end))) {
    return skip_url_tail(text_, word.end);
  }
  const bool is_code = whole.size() <= 2 && text_.category_before(word.end) == Category::upper;
  if ((next.code == '$' && is_code) || (next.code == '/' && whole == "w") ||
      (next.code == '#' && (whole == "C" || whole == "F"))) {
    return next.end;
  }
  return whole == "C" && text_.matches(word.end, "++") ? word.end + 2 : word.end;
}

void WordScanner::add_word(const Word& word) {
  const std::string_view whole = text_.slice(word.begin, word.end);
  std::size_t split = word.end;
  if (word.has_apostrophe) {
    split = find_clitic(word.begin, word.end);
  } else if (fused_words.contains(whole)) {
    split = word.end - split_fused(whole);
  } else if (!is_penn_ && is_ascii_digit(whole[0])) {
    const std::size_t unit = std::min(whole.find_first_not_of("0123456789.,:"), whole.size());
    const std::string_view name =
        whole.substr(unit, whole.size() - unit - (whole.back() == '.' ? 1 : 0));
    if (loose_units.contains(name)) split = word.begin + unit;
  }
  // There can be two clitics: should, n't, 've.
  const std::size_t inner =
      word.has_apostrophe && split < word.end ? find_clitic(word.begin, split) : split;
  tokens_.push_back({word.begin, inner});
  if (inner < split) tokens_.push_back({inner, split});
  if (split < word.end) tokens_.push_back({split, word.end});
}

/// Where the last clitic of a word starts, or `end` if it has none.
std::size_t WordScanner::find_clitic(std::size_t begin, std::size_t end) {
  const std::string_view word = text_.slice(begin, end);
  std::size_t letters = word.size();
  while (letters > 0 && is_ascii_letter(word[letters - 1])) --letters;
  std::size_t apostrophe = letters;
  if (letters == 0 || !is_apostrophe(unicode::previous(word, apostrophe))) return end;
  const std::string_view ending = word.substr(letters);
  // The 80's are one word to Universal Dependencies.
  if (!is_penn_ && is_ascii_digit(word[0]) && is_ascii_digit(word[apostrophe - 1])) return end;
  if (clitics.contains(ending)) return begin + apostrophe;
  const bool is_negation = (ending == "t" || ending == "T") && apostrophe > 1 &&
                           unicode::ascii_lower(word[apostrophe - 1]) == 'n';
  return is_negation ? begin + apostrophe - 1 : end;
}

TokenKind WordScanner::scan_symbol(std::size_t begin, Character first) {
  if (first.category == Category::ideograph) return add(begin, first.end, TokenKind::word);
  if (first.category == Category::emoji) {
    return add(begin, match_grapheme(text_, begin), TokenKind::smiley);
  }
  if (const std::size_t end = match_prefixed(begin, first)) return add(begin, end, TokenKind::word);
  if (first.category == Category::terminal || first.code == U'…') return scan_stops(begin);
  if (first.code == ',') return add(begin, first.end, TokenKind::symbol);
  if (const std::size_t end = match_emoticon(text_, begin)) {
    return add(begin, end, TokenKind::smiley);
  }
  std::size_t end = first.end;
  if (is_one_of(first.code, U"-*=_+<>~#$`'—")) {
    while (text_.at(end).code == first.code) end = text_.at(end).end;
  }
  if (is_one_of(first.code, U"-=") && text_.byte(end) == '>') ++end;
  return add(begin, end, TokenKind::symbol);
}

TokenKind WordScanner::scan_stops(std::size_t begin) {
  std::size_t end = begin;
  bool only_dots = true;
  for (Character next = text_.at(end); next.category == Category::terminal || next.code == U'…';
       next = text_.at(end)) {
    only_dots &= next.code == '.' || next.code == U'…';
    end = next.end;
  }
  return add(begin, end, only_dots && end - begin > 1 ? TokenKind::ellipsis : TokenKind::stop);
}

/// The end of a word that starts with a symbol: 's, '99, .5, @ana, #oslo, -LRB-.
std::size_t WordScanner::match_prefixed(std::size_t begin, Character first) {
  const bool may_start = is_apostrophe(first.code) || is_one_of(first.code, U".@#-");
  if (!may_start || !text_.has_word_at(first.end)) return no_match;
  const std::size_t end = skip_run(first.end);
  const std::string_view run = text_.slice(first.end, end);
  if (is_apostrophe(first.code)) {
    const bool is_year = run.size() >= 2 && is_ascii_digit(run[0]) && is_ascii_digit(run[1]) &&
                         (run.size() == 2 || run.substr(2) == "s") &&
                         text_.category_before(begin) != Category::digit;
    return (is_year || clitics.contains(run)) && !is_apostrophe(text_.at(end).code) ? end
                                                                                    : no_match;
  }
  if (!unicode::is_blank(text_.category_before(begin)) &&
      !is_one_of(text_.byte(begin - 1), U"($\"")) {
    return no_match;
  }
  if (first.code == '.') {
    return is_ascii_digit(run[0]) || name_endings.contains(run) ? end : no_match;
  }
  if (first.code == '-') {
    const bool is_bracket = run.size() == 3 && is_one_of(run[0], U"LR") && run[2] == 'B';
    return is_bracket && text_.byte(end) == '-' ? end + 1 : no_match;
  }
  if (is_ascii_digit(run[0])) return no_match;
  std::size_t name_end = end;
  while (text_.byte(name_end) == '_') name_end = skip_run(name_end + 1);
  return name_end;
}

}  // namespace trellis::scanning
