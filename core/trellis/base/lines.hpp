#pragma once

#include <cstddef>
#include <string_view>

namespace trellis {

inline std::string_view trim_blanks(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/// Calls visit(line, number) for each line of a small file that is not blank, trimmed. Any line end
/// will do, and a byte order mark is skipped.
template <typename Visit>
void for_each_line(std::string_view text, const Visit& visit) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    if (!trim_blanks(line).empty()) visit(trim_blanks(line), number);
  }
}

}  // namespace trellis
