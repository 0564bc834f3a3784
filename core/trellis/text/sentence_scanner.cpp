// Tokens are read until one could end the sentence. The closing quotes, brackets and smileys after
// it are taken too, and then the start of the next word decides. A stop at the end of a line always
// ends the sentence, without a look at the next line: that is what lets a pipe answer at once.
#include <trellis/text/sentence_scanner.hpp>

#include <trellis/base/limits.hpp>
#include <trellis/text/line_breaks.hpp>
#include <trellis/text/patterns.hpp>
#include <trellis/text/word_lists.hpp>
#include <trellis/text/word_scanner.hpp>

#include <algorithm>
#include <string_view>

namespace trellis::scanning {
namespace {

using unicode::is_one_of;

/// Past this many tokens, a comma or a line break is a good enough place to cut run-on text.
constexpr std::size_t long_sentence = limits::text_sentence_words * 4 / 5;

class SentenceScanner {
 public:
  SentenceScanner(Window& text, TextOptions options, std::vector<Range>& tokens)
      : text_(text),
        options_(options),
        words_(text, options.tokenizer == Tokenizer::penn, tokens),
        tokens_(tokens),
        first_(tokens.size()) {}

  void scan() {
    std::size_t offset = text_.skip_spaces(0);
    line_.is_partial = offset > 0 && offset <= 2 && text_.byte(0) == ' ';
    while (text_.category(offset) == Category::line_break) {
      if (text_.ends_at(offset)) return;
      offset = text_.skip_spaces(text_.skip_line_break(offset));
      line_.is_partial = false;
    }
    line_.range.begin = offset;
    if (options_.sentences != SentenceRule::automatic) {
      while (text_.category(offset) != Category::line_break) {
        const TokenKind kind = words_.scan(offset);
        ending_ = {kind, tokens_.size() - 1};
        offset = text_.skip_spaces(tokens_.back().end);
        if (options_.sentences == SentenceRule::paragraphs &&
            text_.category(offset) == Category::line_break && !text_.ends_at(offset)) {
          offset = text_.skip_spaces(text_.skip_line_break(offset));
        }
      }
    } else {
      scan_to_end(offset);
    }
    split_final_stop();
  }

 private:
  /// A token that may end the sentence.
  struct Ending {
    TokenKind kind = TokenKind::word;
    std::size_t token = 0;
  };

  std::size_t size() const { return tokens_.size() - first_; }
  /// One written word can be three tokens, and lose its dot as a fourth.
  bool has_room() const { return size() + 4 <= limits::text_sentence_words; }
  std::string_view token(std::size_t index) const {
    return text_.slice(tokens_[index].begin, tokens_[index].end);
  }

  void scan_to_end(std::size_t offset) {
    for (;;) {
      const TokenKind kind = words_.scan(offset);
      offset = tokens_.back().end;
      if (kind == TokenKind::word && text_.byte(offset) == ' ' &&
          unicode::is_ascii_letter(text_.byte(offset + 1)) && size() < long_sentence) {
        ++offset;
        continue;
      }
      ending_ = {kind, tokens_.size() - 1};
      const bool may_end = kind == TokenKind::stop || kind == TokenKind::ellipsis ||
                           kind == TokenKind::abbreviation || kind == TokenKind::smiley;
      if (may_end) take_closers();
      offset = text_.skip_spaces(tokens_.back().end);
      if (text_.category(offset) == Category::line_break) {
        if (ends_at_line_break(offset)) return;
        offset = text_.skip_spaces(text_.skip_line_break(offset));
        line_ = {.range = {offset, offset}, .is_sequel = true};
      } else if ((may_end && ends_before(offset)) || must_cut()) {
        return;
      }
    }
  }

  /// Takes what still belongs to a sentence after its last stop.
  void take_closers() {
    while (has_room()) {
      const std::size_t end = tokens_.back().end;
      const std::size_t next = text_.skip_spaces(end);
      if (const std::size_t note_end = match_footnote(text_, next)) {
        while (tokens_.back().end < note_end) words_.scan(std::max(next, tokens_.back().end));
        continue;
      }
      if (!closes(next, next > end)) return;
      const TokenKind kind = words_.scan(next);
      // Spaced dots are an ellipsis too.
      const bool is_spaced =
          next > end && token(tokens_.size() - 1) == "." && token(tokens_.size() - 2) == ".";
      if (kind == TokenKind::stop) {
        ending_ = {is_spaced ? TokenKind::ellipsis : kind, tokens_.size() - 1};
      }
    }
  }

  bool closes(std::size_t offset, bool after_space) {
    const Character next = text_.at(offset);
    if (next.category == Category::emoji) return true;
    if (next.category == Category::terminal) return !text_.has_word_at(next.end) || !after_space;
    if (next.category != Category::symbol) return false;
    if (is_one_of(next.code, U")]}”」』）】》〉") || match_emoticon(text_, offset) != no_match) {
      return true;
    }
    // These open in one language and close in another.
    if (!is_one_of(next.code, U"\"'’“‘»«*_>")) return false;
    if (text_.has_word_at(next.end) || text_.category(next.end) == Category::ideograph) {
      return !after_space && (next.code == U'’' || (next.code == '"' && has_open_quote()));
    }
    return !after_space || next.code == U'»' || text_.matches(offset, "''") ||
           (next.code == '"' && has_open_quote());
  }

  bool has_open_quote() {
    for (; quotes_counted_ < size(); ++quotes_counted_) {
      quote_is_open_ ^= token(first_ + quotes_counted_) == "\"";
    }
    return quote_is_open_;
  }

  /// Whether the first word, behind a quote or a bullet at most, starts with a capital.
  bool is_prose() {
    const bool skips = size() > 1 && !text_.has_word_at(tokens_[first_].begin);
    return text_.category(tokens_[first_ + (skips ? 1 : 0)].begin) == Category::upper;
  }

  bool ends_at_line_break(std::size_t offset) {
    if (ending_.kind == TokenKind::stop || ending_.kind == TokenKind::ellipsis ||
        ending_.kind == TokenKind::smiley || size() >= long_sentence) {
      return true;
    }
    line_.range.end = offset;
    line_.last_token = tokens_.back();
    line_.in_prose = is_prose();
    if (ending_.kind != TokenKind::leading_abbreviation) return !is_wrapped(text_, line_);
    return text_.category(text_.skip_spaces(text_.skip_line_break(offset))) == Category::line_break;
  }

  /// Whether the sentence ends with `ending_` and its closers, given the token at `offset`.
  bool ends_before(std::size_t offset) {
    const bool has_space = offset > tokens_.back().end;
    if (!has_space && options_.tokenizer == Tokenizer::whitespace) return false;
    Character next = text_.at(offset);
    if (is_one_of(next.code, U",;:，、")) return false;
    if (is_one_of(next.code, U"\"'“‘([¿¡")) {
      offset = next.end;
      next = text_.at(offset);
    }
    switch (ending_.kind) {
      case TokenKind::abbreviation:
        return has_space && (opens_sentence(text_, offset) ||
                             (token(ending_.token) == "etc." && next.category == Category::upper));
      case TokenKind::stop:
        return stop_ends_before(next, has_space);
      default:
        return next.category == Category::upper && ending_.token > first_ &&
               ((has_space && !is_mid_phrase()) || opens_sentence(text_, offset));
    }
  }

  /// Whether a smiley or an ellipsis comes too early to end a sentence, as in "I <3 Oslo".
  bool is_mid_phrase() const { return ending_.token < first_ + 3; }

  bool stop_ends_before(Character next, bool has_space) {
    const std::string_view stop = token(ending_.token);
    const bool is_closed = ending_.token + 1 < tokens_.size();
    if (is_closed && next.code == U'と') return false;  // Japanese for "said".
    if (!unicode::is_ascii(stop[0]) || next.category == Category::ideograph) return true;
    if (ending_.token == first_) return has_space;
    const Range before = tokens_[ending_.token - 1];
    const std::size_t length = before.end - before.begin;
    const bool after_number = stop == "." && text_.category(before.begin) == Category::digit;
    // An item's number, as in "1. Mix the flour."
    const bool starts_item = ending_.token == first_ + 1 ||
                             (length <= 2 && is_one_of(token(ending_.token - 2)[0], U":*"));
    if (after_number && length <= 5 && starts_item) return false;
    if (!has_space) {
      return next.category == Category::upper && text_.category(next.end) != Category::upper &&
             text_.category_before(before.end) == Category::lower && length > 1;
    }
    if (next.category != Category::lower) return !is_closed || stop == "." || !is_speaker(next);
    if (is_closed) return !is_prose();
    // A name such as Yahoo!
    if (stop == "!") {
      return !is_prose() || text_.category(before.begin) != Category::upper ||
             ending_.token == first_ + 1;
    }
    // An ordinal, in much of Europe.
    return !after_number || length > 2;
  }

  bool is_speaker(Character initial) {
    const std::size_t verb = text_.skip_spaces(text_.skip(initial.end, unicode::is_word_part));
    return speech_verbs.contains(
        text_.slice(verb, text_.skip_bytes(verb, unicode::is_ascii_letter)));
  }

  bool must_cut() const {
    if (size() < long_sentence) return false;
    const std::string_view last = token(tokens_.size() - 1);
    return !has_room() || last == "," || last == ";" || last == "，";
  }

  /// The dot of a last abbreviation is the full stop too. Treebanks give it to the sentence, which
  /// would leave a name such as U.S. looking broken, so those with inner dots keep it.
  void split_final_stop() {
    if (ending_.kind != TokenKind::abbreviation) return;
    const std::string_view word = token(ending_.token);
    if (word.find('.') + 1 != word.size()) return;
    const std::size_t end = tokens_[ending_.token].end--;
    tokens_.insert(tokens_.begin() + static_cast<std::ptrdiff_t>(ending_.token) + 1,
                   {end - 1, end});
  }

  Window& text_;
  TextOptions options_;
  WordScanner words_;
  std::vector<Range>& tokens_;
  std::size_t first_;  ///< The index of the sentence's first token.
  Ending ending_;
  OpenLine line_;
  std::size_t quotes_counted_ = 0;
  bool quote_is_open_ = false;
};

}  // namespace

void scan_sentence(Window& text, TextOptions options, std::vector<Range>& tokens) {
  SentenceScanner(text, options, tokens).scan();
}

}  // namespace trellis::scanning
