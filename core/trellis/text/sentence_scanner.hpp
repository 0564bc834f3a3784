#pragma once

#include <trellis/text/tokenizer.hpp>
#include <trellis/text/window.hpp>

#include <cstddef>
#include <vector>

namespace trellis::scanning {

/// Appends the treebank tokens of the first sentence in `text`: Penn's if `options` say so, and
/// else those of Universal Dependencies. Appends none only if the text is blank.
void scan_sentence(Window& text, TextOptions options, std::vector<Range>& tokens);

}  // namespace trellis::scanning
