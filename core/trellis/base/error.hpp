#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace trellis {

/// A place in the user's input. Lines count from 1; 0 stands for the file as a whole.
struct Location {
  std::string_view file;
  std::size_t line = 0;
};

/// What the library throws. The message is for the user: it names the cause, and the remedy.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : std::runtime_error(message) {}
  Error(Location where, const std::string& message);
};

/// "file:line: message", without the parts of `where` that are unknown.
std::string located(Location where, std::string_view message);

/// The user's text in quotes, safe to print: cut short, with control characters and bytes that
/// are not UTF-8 replaced.
std::string quote(std::string_view text);

}  // namespace trellis
