#include <trellis/base/error.hpp>

#include <trellis/base/format.hpp>

#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace trellis {

Error::Error(Location where, const std::string& message)
    : std::runtime_error(located(where, message)) {}

std::string located(Location where, std::string_view message) {
  if (where.line == 0) {
    return where.file.empty() ? std::string(message) : fmt::format("{}: {}", where.file, message);
  }
  return where.file.empty() ? fmt::format("line {}: {}", where.line, message)
                            : fmt::format("{}:{}: {}", where.file, where.line, message);
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  const std::string_view head = text.substr(0, longest);
  std::string shown;
  utf8::replace_invalid(head.begin(), head.end(), std::back_inserter(shown));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, ' ');
  // Whoever respells the options in a message must be able to tell where the user's text ends.
  if (shown.find('"') != std::string::npos || shown.ends_with('\\')) {
    for (auto at = shown.find_first_of("\"\\"); at != std::string::npos;
         at = shown.find_first_of("\"\\", at + 2)) {
      shown.insert(at, 1, '\\');
    }
  }
  return fmt::format(R"("{}{}")", shown, text.size() > longest ? "…" : "");
}

}  // namespace trellis
