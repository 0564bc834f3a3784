#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

// The Unicode properties that tokens and features need, the same on every platform and in any
// locale. All text is valid UTF-8.
namespace trellis::unicode {

enum class Category : std::uint8_t {
  space,  ///< Control characters too.
  line_break,
  upper,
  lower,
  letter,     ///< Of a script that has no case.
  digit,      ///< Fractions and superscripts too.
  ideograph,  ///< Han and hiragana, which are written without spaces.
  mark,       ///< Part of the character before it: an accent, a vowel sign, a skin tone.
  invisible,  ///< Soft hyphens, joiners, direction marks, variation selectors.
  emoji,
  terminal,  ///< Can end a sentence.
  symbol,    ///< All the rest, punctuation included.
};

constexpr bool is_blank(Category category) { return category <= Category::line_break; }
constexpr bool is_letter(Category category) {
  return category >= Category::upper && category <= Category::letter;
}
/// A letter or a digit.
constexpr bool is_word_part(Category category) {
  return category >= Category::upper && category <= Category::digit;
}
/// Whether it belongs to the character before it.
constexpr bool is_attached(Category category) {
  return category == Category::mark || category == Category::invisible;
}

/// The plain way, for any code point. category() is the quick one.
Category look_up_category(char32_t code);

inline constexpr std::array<Category, 0x80> ascii_categories = [] {
  std::array<Category, 0x80> table{};
  const auto paint = [&table](std::size_t first, std::size_t last, Category category) {
    for (std::size_t code = first; code <= last; ++code) table[code] = category;
  };
  paint('\n', '\r', Category::line_break);
  paint('!', '~', Category::symbol);
  paint('A', 'Z', Category::upper);
  paint('a', 'z', Category::lower);
  paint('0', '9', Category::digit);
  table['.'] = table['!'] = table['?'] = Category::terminal;
  return table;
}();

inline Category category(char32_t code) {
  return code < ascii_categories.size() ? ascii_categories[code] : look_up_category(code);
}

/// The simple mapping: always one code point.
char32_t to_lower(char32_t code);

/// The one code point that is canonically equivalent to the two, or 0.
char32_t compose(char32_t base, char32_t mark);
/// A base and a mark that compose() joins into `code`; or `code` and 0. It searches the whole
/// table.
std::pair<char32_t, char32_t> decompose(char32_t code);

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool is_ascii_letter(char byte) {
  return static_cast<unsigned char>((byte | 0x20) - 'a') < 26;
}
constexpr bool is_ascii_digit(char byte) { return byte >= '0' && byte <= '9'; }
constexpr char ascii_lower(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}
constexpr bool is_one_of(char32_t code, std::u32string_view codes) {
  for (const char32_t other : codes) {
    if (code == other) return true;
  }
  return false;
}
constexpr bool starts_code_point(char byte) { return (byte & 0xc0) != 0x80; }

/// The code point at `offset`, which moves past it.
char32_t next(std::string_view text, std::size_t& offset);
/// The code point that ends at `offset`, which moves to its start.
char32_t previous(std::string_view text, std::size_t& offset);
/// The first code point, or 0 if the text is empty.
inline char32_t first(std::string_view text) {
  std::size_t offset = 0;
  return text.empty() ? 0 : is_ascii(text[0]) ? text[0] : next(text, offset);
}
void append(char32_t code, std::string& out);

}  // namespace trellis::unicode
