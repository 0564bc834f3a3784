// Text is cut one sentence at a time, each from a window that starts where the last sentence ended
// and holds a bounded number of bytes. Nothing else passes from one sentence to the next, so text
// that arrives in pieces is cut just as the whole would be. Sentences are always found by treebank
// tokens, which know "Dr." from a full stop; the simpler tokenizers then cut each sentence again.
#include <trellis/text/tokenizer.hpp>

#include <trellis/base/limits.hpp>
#include <trellis/text/patterns.hpp>
#include <trellis/text/sentence_scanner.hpp>

#include <bit>

namespace trellis {
namespace {

using scanning::Window;
using unicode::Category;

static_assert(limits::text_sentence_bytes <= limits::sentence_tokens);

/// A number goes on across its decimal and thousands marks, and a simple fraction's slash.
std::size_t match_fine_number(Window& text, std::size_t begin) {
  const auto is_digit = [](Category category) { return category == Category::digit; };
  std::size_t end = text.skip(begin, is_digit);
  if (end == begin + 1 && text.byte(end) == '/' && is_digit(text.category(end + 1))) {
    const std::size_t fraction_end = text.skip(end + 1, is_digit);
    if (fraction_end <= end + 3 && text.byte(fraction_end) != '/') return fraction_end;
  }
  while (unicode::is_one_of(text.byte(end), U".,") && is_digit(text.category(end + 1))) {
    end = text.skip(end + 1, is_digit);
  }
  return end;
}

std::size_t match_simple_token(Window& text, std::size_t begin, Tokenizer tokenizer) {
  if (tokenizer == Tokenizer::whitespace) {
    return text.skip(begin, [](Category category) { return !unicode::is_blank(category); });
  }
  if (tokenizer == Tokenizer::fine) {
    const Category first = text.category(begin);
    if (unicode::is_letter(first)) return text.skip(begin, unicode::is_letter);
    if (first == Category::digit) return match_fine_number(text, begin);
  }
  return scanning::match_grapheme(text, begin);
}

/// Replaces the tokens from `first` on by those of a simple tokenizer.
void cut_again(std::string_view window, Tokenizer tokenizer, std::size_t first,
               std::vector<Range>& tokens) {
  Window text(window.substr(0, tokens.back().end));
  std::size_t offset = tokens[first].begin;
  tokens.resize(first);
  while (!text.ends_at(offset)) {
    if (text.category(offset) == Category::line_break) {
      offset = text.skip_line_break(offset);
    } else {
      tokens.push_back({offset, match_simple_token(text, offset, tokenizer)});
      offset = tokens.back().end;
    }
    offset = text.skip_spaces(offset);
  }
}

/// Appends the first sentence of `rest`, if it has one, with offsets into `rest`. Returns the bytes
/// used, or 0 if the result could change when the text goes on, as `is_complete` says it does not.
std::size_t cut_sentence(std::string_view rest, TextOptions options, bool is_complete,
                         std::vector<Range>& tokens) {
  const bool is_clipped = rest.size() > limits::text_sentence_bytes;
  std::size_t size = is_clipped ? limits::text_sentence_bytes : rest.size();
  while (is_clipped && !unicode::starts_code_point(rest[size])) --size;

  const std::size_t first = tokens.size();
  Window text(rest.substr(0, size));
  scanning::scan_sentence(text, options, tokens);
  if (text.was_exhausted() && !is_clipped && !is_complete) {
    tokens.resize(first);
    return 0;
  }
  if (tokens.size() == first) return size;
  std::size_t used = tokens.back().end;
  // A word that the window may have cut short is left for the next, unless it fills this one.
  if (is_clipped && used == size && tokens.back().begin > 0) {
    used = tokens.back().begin;
    tokens.pop_back();
  }
  const bool is_treebank =
      options.tokenizer == Tokenizer::ud || options.tokenizer == Tokenizer::penn;
  if (!is_treebank && tokens.size() > first) cut_again(rest, options.tokenizer, first, tokens);
  return used;
}

std::size_t cut_sentences(std::string_view text, TextOptions options, bool is_complete,
                          Segmentation& out) {
  out.tokens.clear();
  out.sentence_ends.clear();
  std::size_t start = 0;
  while (start < text.size()) {
    const std::size_t first = out.tokens.size();
    const std::size_t used = cut_sentence(text.substr(start), options, is_complete, out.tokens);
    if (used == 0) break;
    for (std::size_t index = first; index < out.tokens.size(); ++index) {
      out.tokens[index].begin += start;
      out.tokens[index].end += start;
    }
    if (out.tokens.size() > first) out.sentence_ends.push_back(out.tokens.size());
    start += used;
  }
  return start;
}

/// `text` without the first bytes of a code point whose last have yet to come.
std::string_view whole_code_points(std::string_view text) {
  if (text.empty()) return text;
  std::size_t lead = text.size() - 1;
  while (lead > 0 && !unicode::starts_code_point(text[lead])) --lead;
  const auto length =
      static_cast<std::size_t>(std::countl_one(static_cast<unsigned char>(text[lead])));
  return lead + length > text.size() ? text.substr(0, lead) : text;
}

}  // namespace

void segment(std::string_view text, TextOptions options, Segmentation& out) {
  cut_sentences(text, options, true, out);
}

std::size_t segment_settled(std::string_view text, TextOptions options, Segmentation& out) {
  return cut_sentences(whole_code_points(text), options, false, out);
}

std::size_t length_in(OffsetUnit unit, std::string_view text) {
  if (unit == OffsetUnit::bytes) return text.size();
  // UTF-16 takes two units for just those code points that take four bytes.
  const std::size_t surrogate = unit == OffsetUnit::utf16 ? 1 : 0;
  std::size_t length = 0;
  for (const char byte : text) {
    length += unicode::starts_code_point(byte) ? 1 : 0;
    length += static_cast<unsigned char>(byte) >= 0xf0 ? surrogate : 0;
  }
  return length;
}

}  // namespace trellis
