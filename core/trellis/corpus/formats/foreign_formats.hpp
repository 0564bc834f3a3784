#pragma once

#include <span>
#include <string>
#include <string_view>

// Formats that people have and Trellis does not read. Each is refused by its name, with a way out.
namespace trellis {

/// For a file that is not text. Returns if its first bytes are no known signature.
void refuse_binary_format(std::string_view opening, std::string_view file);

/// Returns if a file's first lines are of no such format.
void refuse_text_format(std::span<const std::string> lines, std::string_view file);

}  // namespace trellis
