#include <trellis/api/crfsuite/item_corpus.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>

namespace trellis::crfsuite {

void ItemCorpus::begin_sequence(bool is_held_out) {
  is_held_out_ = is_held_out;
  sequence_.attributes.clear();
  sequence_.labels.clear();
}

void ItemCorpus::begin_item(std::string_view label) {
  int number = labels.find(label);
  if (number == LabelSet::missing && !is_held_out_) {
    if (labels.size() == limits::labels) {
      throw Error(fmt::format("there are more than {} different labels, such as {}", limits::labels,
                              quote(label)));
    }
    number = labels.add(label);
  }
  sequence_.labels.push_back(number);
  sequence_.attributes.ends.push_back(sequence_.attributes.ids.size());
}

// The pair is looked up first, so that one which has been seen before takes just that look-up.
std::uint32_t ItemCorpus::count_pair(std::uint64_t hash, std::string_view name, float value) {
  const auto label = static_cast<std::uint32_t>(sequence_.labels.back());
  const std::uint32_t pair = pairs_.add(hash_combine(hash, label));
  if (pair == seen_pairs.size()) {
    const std::uint32_t attribute = attributes_.add(hash);
    if (attribute == attribute_names.size()) attribute_names.push_back(name);
    seen_pairs.push_back({attribute, label});
  }
  seen_pairs[pair].sum += value;
  return seen_pairs[pair].attribute;
}

// Even a value of 0, such as False, makes its pair a feature.
void ItemCorpus::add(std::string_view attribute, float value) {
  const std::uint64_t hash = hash_bytes(attribute);
  const std::uint32_t number =
      is_held_out_ ? attributes_.find(hash) : count_pair(hash, attribute, value);
  if (value == 0 || number == KeyIndex::missing) return;
  FeatureRows& rows = sequence_.attributes;
  rows.ids.push_back(number);
  rows.values.push_back(value);
  ++rows.ends.back();
}

void ItemCorpus::end_sequence() {
  if (sequence_.labels.empty()) return;
  std::vector<float>& values = sequence_.attributes.values;
  if (std::ranges::all_of(values, [](float value) { return value == 1; })) values.clear();
  (is_held_out_ ? held_out : training).push_back(sequence_);
  if (!is_held_out_) item_count_ += sequence_.labels.size();
}

void ItemCorpus::close() {
  attributes_ = {};
  pairs_ = {};
}

}  // namespace trellis::crfsuite
