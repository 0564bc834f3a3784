#pragma once

#include <trellis/base/error.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

namespace trellis {

/// A regular expression in Python's syntax, over the code points of valid UTF-8. Threads may share
/// one. A search may take a number of steps that is linear in the text; past that it throws an
/// Error that quotes the expression, and so none can hang a program.
///
/// The class is abstract so that code which only uses an expression does not link the engine. Only
/// a call to compile_regex() does, and the WebAssembly module `tag` must never reach one.
class Regex {
 public:
  virtual ~Regex() = default;

  /// The leftmost match, or that group of it, which is empty if it took no part in the match.
  virtual std::optional<std::string_view> find(std::string_view text, std::size_t group) const = 0;
  /// Whether it matches somewhere in `text`, as Python's re.search() asks.
  bool search(std::string_view text) const { return find(text, 0).has_value(); }
  /// The number of capturing groups.
  virtual std::size_t groups() const = 0;
};

enum class LetterCase : std::uint8_t { exact, ignored };

/// Throws an Error that quotes `expression` and says what is wrong with it.
std::shared_ptr<const Regex> compile_regex(std::string_view expression,
                                           LetterCase letter_case = LetterCase::exact);

}  // namespace trellis
