#pragma once

#include <trellis/text/unicode.hpp>

#include <cstddef>
#include <string_view>

namespace trellis::scanning {

using unicode::Category;

struct Character {
  char32_t code = 0;
  Category category = Category::line_break;
  std::size_t end = 0;  ///< The offset past it.
};

/// The text from which one sentence is cut. Any offset may be read: past the end lie line breaks of
/// no width. The window remembers such a read, because a result that was reached without one is the
/// same however the text goes on. That is all that streaming needs.
class Window {
 public:
  explicit Window(std::string_view text) : text_(text) {}

  bool was_exhausted() const { return exhausted_; }

  bool ends_at(std::size_t offset) {
    if (offset < text_.size()) [[likely]] {
      return false;
    }
    exhausted_ = true;
    return true;
  }

  char byte(std::size_t offset) { return ends_at(offset) ? '\0' : text_[offset]; }

  Character at(std::size_t offset) {
    if (ends_at(offset)) return {.end = offset};
    const char32_t code =
        unicode::is_ascii(text_[offset]) ? text_[offset++] : unicode::next(text_, offset);
    return {code, unicode::category(code), offset};
  }

  Category category(std::size_t offset) { return at(offset).category; }
  bool has_word_at(std::size_t offset) { return unicode::is_word_part(category(offset)); }

  /// That of the last character before `offset` that is not attached to another.
  Category category_before(std::size_t offset) const {
    while (offset > 0) {
      const Category found = unicode::category(unicode::previous(text_, offset));
      if (!unicode::is_attached(found)) return found;
    }
    return Category::line_break;
  }

  /// Whether `pattern`, which is in lower case, stands at `offset` in either case.
  bool matches(std::size_t offset, std::string_view pattern) {
    for (const char wanted : pattern) {
      if (unicode::ascii_lower(byte(offset++)) != wanted) return false;
    }
    return true;
  }

  /// Only for text that has been read.
  std::string_view slice(std::size_t begin, std::size_t end) const {
    return {text_.data() + begin, end - begin};
  }

  /// The offset past the bytes that `accept` takes.
  template <typename Accept>
  std::size_t skip_bytes(std::size_t offset, Accept accept) {
    while (!ends_at(offset) && accept(text_[offset])) ++offset;
    return offset;
  }

  /// The offset past the characters whose category `accept` takes, and what is attached to them.
  template <typename Accept>
  std::size_t skip(std::size_t offset, Accept accept) {
    for (Character next = at(offset); accept(next.category) || unicode::is_attached(next.category);
         next = at(offset)) {
      offset = next.end;
    }
    return offset;
  }

  std::size_t skip_attached(std::size_t offset) {
    return skip(offset, [](Category) { return false; });
  }

  /// Stops at a line break.
  std::size_t skip_spaces(std::size_t offset) {
    for (Character next = at(offset);
         next.category == Category::space || next.category == Category::invisible;
         next = at(offset)) {
      offset = next.end;
    }
    return offset;
  }

  /// The offset past the line break at `offset`, where CR LF is one.
  std::size_t skip_line_break(std::size_t offset) {
    return matches(offset, "\r\n") ? offset + 2 : at(offset).end;
  }

 private:
  std::string_view text_;
  bool exhausted_ = false;
};

}  // namespace trellis::scanning
