#pragma once

#include <trellis/base/names.hpp>

#include <cstdint>
#include <string>
#include <string_view>

// What a token pattern can ask of a word. Names and meanings are those of spaCy's English.
namespace trellis {

enum class TokenFlag : std::uint8_t {
  is_alpha,
  is_ascii,
  is_digit,
  is_lower,
  is_upper,
  is_title,
  is_punct,
  is_space,
  is_bracket,
  is_quote,
  is_left_punct,
  is_right_punct,
  is_currency,
  like_num,
  like_url,
  like_email,
  // These two depend on where the word stands.
  is_sent_start,
  spacy,  ///< A space follows.
};
inline constexpr Names<TokenFlag, 18> token_flag_names{
    "flag",
    {"IS_ALPHA", "IS_ASCII", "IS_DIGIT", "IS_LOWER", "IS_UPPER", "IS_TITLE", "IS_PUNCT", "IS_SPACE",
     "IS_BRACKET", "IS_QUOTE", "IS_LEFT_PUNCT", "IS_RIGHT_PUNCT", "IS_CURRENCY", "LIKE_NUM",
     "LIKE_URL", "LIKE_EMAIL", "IS_SENT_START", "SPACY"}};

/// A bit for each flag.
using TokenFlags = std::uint32_t;
constexpr TokenFlags bit_of(TokenFlag flag) { return 1U << static_cast<unsigned>(flag); }
inline constexpr TokenFlags place_flags =
    bit_of(TokenFlag::is_sent_start) | bit_of(TokenFlag::spacy);

/// All the flags of a word but those of its place. `lower` is the word in lower case.
TokenFlags flags_of_word(std::string_view word, std::string_view lower);

/// X for a capital, x for any other letter, d for a digit and the rest as it is, with at most four
/// of one symbol in a row: "McDonald's" is "XxXxxxx'x". Features have a shorter shape, in fold.hpp.
void append_spacy_shape(std::string_view word, std::string& out);

}  // namespace trellis
