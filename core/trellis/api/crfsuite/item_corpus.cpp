#include <trellis/api/crfsuite/item_corpus.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>

namespace trellis::crfsuite {

void ItemCorpus::begin_sequence(bool is_held_out) {
  is_held_out_ = is_held_out;
  hashes_.clear();
  names_.clear();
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
  hashes_.ends.push_back(hashes_.ids.size());
}

// The look-ups wait for the end of the sequence, by when their buckets have reached the cache.
void ItemCorpus::add(std::string_view attribute, float value) {
  const std::uint64_t hash = hash_bytes(attribute);
  hashes_.ids.push_back(hash);
  hashes_.values.push_back(value);
  ++hashes_.ends.back();
  if (is_held_out_) return attributes_.prefetch(hash);
  pairs_.prefetch(hash_combine(hash, sequence_.labels.back()));
  names_.push_back(attribute);
}

// The pair is looked up first, so that one which has been seen before takes just that look-up. Even
// a value of 0, such as False, makes its pair a feature.
void ItemCorpus::count_pairs() {
  map_features(hashes_, numbers_, [this](std::uint64_t hash, std::size_t item, std::size_t index) {
    const auto label = static_cast<std::uint32_t>(sequence_.labels[item]);
    const std::uint32_t pair = pairs_.add(hash_combine(hash, label));
    if (pair == seen_pairs.size()) {
      const std::uint32_t attribute = attributes_.add(hash);
      if (attribute == attribute_names.size()) attribute_names.push_back(names_[index]);
      seen_pairs.push_back({attribute, label});
    }
    prefetch_line(&seen_pairs[pair]);
    return pair;
  });
  for (std::size_t index = 0; index < numbers_.ids.size(); ++index) {
    SeenPair& pair = seen_pairs[numbers_.ids[index]];
    pair.sum += numbers_.values[index];
    numbers_.ids[index] = pair.attribute;
  }
}

void ItemCorpus::end_sequence() {
  if (sequence_.labels.empty()) return;
  if (is_held_out_) {
    map_features(hashes_, numbers_,
                 [this](std::uint64_t hash, auto... /*place*/) { return attributes_.find(hash); });
  } else {
    count_pairs();
    item_count_ += sequence_.labels.size();
  }
  map_features(numbers_, sequence_.attributes,
               [this](std::uint32_t number, std::size_t /*item*/, std::size_t index) {
                 return number | (numbers_.values[index] == 0 ? KeyIndex::missing : 0);
               });
  std::vector<float>& values = sequence_.attributes.values;
  if (std::ranges::all_of(values, [](float value) { return value == 1; })) values.clear();
  (is_held_out_ ? held_out : training).push_back(sequence_);
}

void ItemCorpus::close() {
  attributes_ = {};
  pairs_ = {};
}

}  // namespace trellis::crfsuite
