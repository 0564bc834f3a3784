#pragma once

#include <trellis/text/tokenizer.hpp>
#include <trellis/text/window.hpp>

#include <cstddef>

namespace trellis::scanning {

/// A line that ends with no full stop, as far as it belongs to the current sentence.
struct OpenLine {
  Range range;  ///< From its first token to its line break.
  Range last_token;
  bool is_partial = false;  ///< Whether an earlier sentence ended on it.
  bool is_sequel = false;   ///< Whether the sentence has crossed a line break already.
  bool in_prose = false;    ///< Whether the sentence began with a capital.
};

/// Whether the sentence goes on in the next line, as in a hard-wrapped paragraph, and unlike a
/// heading, a list or a chat.
bool is_wrapped(Window& text, const OpenLine& line);

/// Whether a capitalised word such as "The" starts at `offset`.
bool opens_sentence(Window& text, std::size_t offset);

}  // namespace trellis::scanning
