#pragma once

#include <trellis/text/tokenizer.hpp>

#include <string>
#include <string_view>

namespace trellis::testing {

// The tokens with a space between them, and " | " between sentences.
inline std::string segmented(std::string_view text, TextOptions options = {}) {
  Segmentation cut;
  segment(text, options, cut);
  std::string shown;
  std::size_t token = 0;
  for (const std::size_t end : cut.sentence_ends) {
    if (token > 0) shown += " |";
    for (; token < end; ++token) {
      if (token > 0) shown += ' ';
      shown +=
          text.substr(cut.tokens[token].begin, cut.tokens[token].end - cut.tokens[token].begin);
    }
  }
  return shown;
}

inline std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (std::size_t index = 0; index < count; ++index) text += piece;
  return text;
}

}  // namespace trellis::testing
