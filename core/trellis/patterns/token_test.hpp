#pragma once

#include <trellis/patterns/token_spec.hpp>
#include <trellis/text/regex.hpp>

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// What is worked out once for each distinct word.
struct WordTraits {
  std::array<std::uint64_t, token_form_count> hashes{};  ///< By TokenForm.
  TokenFlags flags = 0;
  std::uint32_t length = 0;

  /// `scratch` is overwritten.
  static WordTraits of(std::string_view word, std::string& scratch);
  std::uint64_t hash(TokenForm form) const { return hashes[static_cast<std::size_t>(form)]; }
};

/// A TokenSpec made ready to run, in two parts: what the traits of a word decide at once, and the
/// regular expressions, which are slow enough for their verdicts to be worth keeping.
class TokenTest {
 public:
  /// Throws if a regular expression is wrong.
  explicit TokenTest(const TokenSpec& spec);

  bool is_negated() const { return is_negated_; }
  bool has_regexes() const { return !searches_.empty(); }
  bool depends_on_place() const { return (tested_flags_ & place_flags) != 0; }

  // None of these three applies the negation.
  bool fits_place(TokenFlags place) const {
    return ((place ^ wanted_flags_) & tested_flags_ & place_flags) == 0;
  }
  bool fits_traits(const WordTraits& word) const {
    return ((word.flags ^ wanted_flags_) & tested_flags_ & ~place_flags) == 0 && fits_lists(word);
  }
  /// Throws if an expression takes too many steps.
  bool fits_regexes(std::string_view word, std::string& scratch) const;

 private:
  static constexpr std::size_t filter_bits = 512;

  struct List {
    TokenForm form;
    bool is_wanted;
    std::bitset<filter_bits> filter;  ///< A bit for each hash, which turns most other words away.
    std::vector<std::uint64_t> sorted_hashes;
  };
  struct Search {
    TokenForm form;
    bool is_wanted;
    std::vector<std::shared_ptr<const Regex>> regexes;
  };

  bool fits_lists(const WordTraits& word) const;

  TokenFlags tested_flags_;
  TokenFlags wanted_flags_;
  bool is_negated_;
  std::vector<List> lists_;
  std::vector<TokenSpec::LengthTest> lengths_;
  std::vector<Search> searches_;
};

}  // namespace trellis
