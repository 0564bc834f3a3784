#include <trellis/patterns/token_test.hpp>

#include <trellis/base/hash.hpp>
#include <trellis/text/fold.hpp>
#include <trellis/text/tokenizer.hpp>

#include <algorithm>
#include <bit>

namespace trellis {
namespace {

std::string_view form_of_word(TokenForm form, std::string_view word, std::string& scratch) {
  if (form == TokenForm::text) return word;
  scratch.clear();
  (form == TokenForm::lower ? append_lower : append_spacy_shape)(word, scratch);
  return scratch;
}

}  // namespace

std::uint64_t TokenSpec::hash() const {
  std::uint64_t sum = 0;
  const auto add = [&sum](auto... parts) {
    ((sum = hash_combine(sum, static_cast<std::uint64_t>(parts))), ...);
  };
  add(1, tested_flags, wanted_flags, is_negated, forms.size());
  for (const FormTest& test : forms) {
    add(test.form, test.is_regex, test.is_wanted, test.values.size());
    for (const std::string& value : test.values) add(hash_bytes(value));
  }
  for (const LengthTest& test : lengths) {
    add(test.is_wanted, test.ranges.size());
    for (const auto& [least, most] : test.ranges) {
      add(std::bit_cast<std::uint64_t>(least), std::bit_cast<std::uint64_t>(most));
    }
  }
  return sum;
}

bool TokenSpec::is_literal() const {
  if (tested_flags != 0 || is_negated || !lengths.empty() || forms.size() != 1) return false;
  const FormTest& test = forms[0];
  return test.form != TokenForm::shape && !test.is_regex && test.is_wanted &&
         test.values.size() == 1;
}

WordTraits WordTraits::of(std::string_view word, std::string& scratch) {
  const std::uint64_t shape = hash_bytes(form_of_word(TokenForm::shape, word, scratch));
  const std::string_view lower = form_of_word(TokenForm::lower, word, scratch);
  return {.hashes = {hash_bytes(word), hash_bytes(lower), shape},
          .flags = flags_of_word(word, lower),
          .length = static_cast<std::uint32_t>(length_in(OffsetUnit::code_points, word))};
}

TokenTest::TokenTest(const TokenSpec& spec)
    : tested_flags_(spec.tested_flags),
      wanted_flags_(spec.wanted_flags),
      is_negated_(spec.is_negated),
      lengths_(spec.lengths) {
  for (const TokenSpec::FormTest& test : spec.forms) {
    if (test.is_regex) {
      Search search{test.form, test.is_wanted};
      for (const std::string& value : test.values) search.regexes.push_back(compile_regex(value));
      searches_.push_back(std::move(search));
      continue;
    }
    List list{test.form, test.is_wanted};
    for (const std::string& value : test.values) {
      list.filter[list.sorted_hashes.emplace_back(hash_bytes(value)) % filter_bits] = true;
    }
    std::ranges::sort(list.sorted_hashes);
    lists_.push_back(std::move(list));
  }
}

bool TokenTest::fits_lists(const WordTraits& word) const {
  for (const List& list : lists_) {
    const std::uint64_t hash = word.hash(list.form);
    const bool is_listed =
        list.filter[hash % filter_bits] && std::ranges::binary_search(list.sorted_hashes, hash);
    if (is_listed != list.is_wanted) return false;
  }
  if (lengths_.empty()) return true;
  const auto holds_length = [&word](const std::pair<double, double>& range) {
    return word.length >= range.first && word.length <= range.second;
  };
  return std::ranges::all_of(lengths_, [&](const TokenSpec::LengthTest& test) {
    return std::ranges::any_of(test.ranges, holds_length) == test.is_wanted;
  });
}

bool TokenTest::fits_regexes(std::string_view word, std::string& scratch) const {
  return std::ranges::all_of(searches_, [&](const Search& search) {
    const std::string_view text = form_of_word(search.form, word, scratch);
    const auto finds = [text](const auto& regex) { return regex->search(text); };
    return std::ranges::any_of(search.regexes, finds) == search.is_wanted;
  });
}

}  // namespace trellis
