#include <trellis/text/tokenizer.hpp>

#include <trellis/text/unicode.hpp>

namespace trellis {

void segment(std::string_view text, TextOptions options, Segmentation& out) {
  using unicode::Category;
  out.tokens.clear();
  out.sentence_ends.clear();
  const auto end_sentence = [&out] {
    const std::size_t start = out.sentence_ends.empty() ? 0 : out.sentence_ends.back();
    if (out.tokens.size() > start) out.sentence_ends.push_back(out.tokens.size());
  };
  bool in_word = false;
  for (std::size_t offset = 0; offset < text.size();) {
    const std::size_t begin = offset;
    const Category category = unicode::category(unicode::next(text, offset));
    if (category <= Category::line_break) {
      if (category == Category::line_break) end_sentence();
      in_word = false;
      continue;
    }
    const bool is_word = options.tokenizer == Tokenizer::whitespace ||
                         (options.tokenizer != Tokenizer::characters &&
                          (category <= Category::digit || category == Category::mark));
    if (in_word && is_word) {
      out.tokens.back().end = offset;
    } else {
      out.tokens.push_back({begin, offset});
    }
    in_word = is_word;
    if (!is_word && category == Category::terminal && options.sentences != SentenceRule::lines) {
      end_sentence();
    }
  }
  end_sentence();
}

std::size_t segment_settled(std::string_view text, TextOptions options, Segmentation& out) {
  const std::size_t used = text.rfind('\n') + 1;
  segment(text.substr(0, used), options, out);
  return used;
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
