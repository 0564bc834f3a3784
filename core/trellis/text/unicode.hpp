#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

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

Category category(char32_t code);

/// The simple mapping: always one code point.
char32_t to_lower(char32_t code);

/// The one code point that is canonically equivalent to the two, or 0.
char32_t compose(char32_t base, char32_t mark);

constexpr bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
constexpr bool starts_code_point(char byte) { return (byte & 0xc0) != 0x80; }

/// The code point at `offset`, which moves past it.
char32_t next(std::string_view text, std::size_t& offset);
/// The code point that ends at `offset`, which moves to its start.
char32_t previous(std::string_view text, std::size_t& offset);
void append(char32_t code, std::string& out);

}  // namespace trellis::unicode
