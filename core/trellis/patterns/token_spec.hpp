#pragma once

#include <trellis/patterns/word_flags.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace trellis {

/// The spellings of a token that a pattern can test.
enum class TokenForm : std::uint8_t { text, lower, shape };
inline constexpr std::size_t token_form_count = 3;

/// What one token of a pattern must be: {"LOWER": {"IN": ["mr", "ms"]}, "IS_TITLE": true}.
struct TokenSpec {
  /// One form of the token is among `values`, or has a match for one of them.
  struct FormTest {
    TokenForm form = TokenForm::text;
    bool is_regex = false;
    bool is_wanted = true;  ///< False for NOT_IN.
    std::vector<std::string> values;
  };
  /// Its length in code points lies in one of `ranges`, whose ends both count.
  struct LengthTest {
    bool is_wanted = true;
    std::vector<std::pair<double, double>> ranges;
  };

  TokenFlags tested_flags = 0;
  TokenFlags wanted_flags = 0;
  std::vector<FormTest> forms;
  std::vector<LengthTest> lengths;
  bool is_negated = false;  ///< The operator "!": any token that fails the rest.

  /// Equal specifications have equal hashes.
  std::uint64_t hash() const;
  /// Whether it asks only for one text, or only for one lower-case text.
  bool is_literal() const;
};

}  // namespace trellis
