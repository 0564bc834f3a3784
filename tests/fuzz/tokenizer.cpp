// Cuts any text with any tokenizer, whole and in pieces, and folds each token.
#include <utf8.h>
#include <trellis/text/fold.hpp>
#include <trellis/text/tokenizer.hpp>

#include <string>

#include "fuzzing.hpp"

namespace trellis::fuzzing {
namespace {

Segmentation segment_in_pieces(std::string_view text, TextOptions options, std::size_t step) {
  Segmentation whole;
  Segmentation piece;
  std::size_t begin = 0;
  const auto keep_piece = [&] {
    for (const std::size_t end : piece.sentence_ends) {
      whole.sentence_ends.push_back(whole.tokens.size() + end);
    }
    for (const Range& token : piece.tokens) {
      whole.tokens.push_back({begin + token.begin, begin + token.end});
    }
  };
  for (std::size_t end = step; end < text.size(); end += step) {
    // A copy, so that reading past the piece is seen.
    const std::vector<char> copy(text.begin() + begin, text.begin() + end);
    const std::size_t used = segment_settled({copy.data(), copy.size()}, options, piece);
    keep_piece();
    begin += used;
  }
  segment(text.substr(begin), options, piece);
  keep_piece();
  return whole;
}

void check_forms(std::string_view word) {
  std::string forms;
  append_folded(word, forms);
  append_lower(word, forms);
  append_shape(word, forms);
  require(utf8::is_valid(word) && utf8::is_valid(forms) && utf8::is_valid(prefix(word, 2)) &&
              utf8::is_valid(suffix(word, 2)),
          "tokens and their forms are UTF-8");
}

}  // namespace

void fuzz_tokenizer(std::string_view bytes) {
  Choices choices(bytes);
  const TextOptions options{Tokenizer(choices.below(tokenizer_names.names.size())),
                            SentenceRule(choices.below(sentence_rule_names.names.size()))};
  const std::string text = utf8::replace_invalid(bytes);
  Segmentation whole;
  segment(text, options, whole);

  std::size_t passed = 0;
  for (const Range& token : whole.tokens) {
    require(passed <= token.begin && token.begin < token.end && token.end <= text.size(),
            "tokens are in order, and not empty");
    check_forms(std::string_view(text).substr(token.begin, token.end - token.begin));
    passed = token.end;
  }
  passed = 0;
  for (const std::size_t end : whole.sentence_ends) {
    require(end > passed, "no sentence is empty");
    passed = end;
  }
  require(passed == whole.tokens.size(), "every token is in a sentence");

  const Segmentation pieces =
      segment_in_pieces(text, options, 1 + text.size() / 8 + choices.below(16));
  require(pieces.tokens == whole.tokens && pieces.sentence_ends == whole.sentence_ends,
          "pieces make no difference");
}

}  // namespace trellis::fuzzing
