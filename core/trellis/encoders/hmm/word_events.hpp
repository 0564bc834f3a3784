#pragma once

#include <trellis/features/extractor.hpp>
#include <trellis/features/feature_table.hpp>

#include <span>
#include <string>

namespace trellis {

/// The events that an HMM's template offers for each of a list of words: the word itself, and then
/// its signatures from the longest to the shortest.
class WordEvents {
 public:
  WordEvents(const FeatureSet& features, const StringList& words)
      : features_(&features), words_(&words), extractor_(features, {.names_features = true}) {}

  std::span<const std::uint64_t> keys(std::size_t word) {
    sentence_.clear();
    sentence_.words().push_back((*words_)[word]);
    extractor_.load(sentence_);
    extractor_.extract(features_->nodes, keys_);
    return keys_.ids;
  }

  /// Gives `table` a row for one of the last keys, if it has none, and returns the row.
  std::uint32_t add(std::size_t place, FeatureTable& table) {
    const std::uint32_t row = table.index.add(keys_.ids[place]);
    if (row == table.names.size()) {
      std::string name;
      extractor_.append_name(features_->nodes, 0, place, name);
      table.names.push_back(name);
    }
    return row;
  }

 private:
  const FeatureSet* features_;
  const StringList* words_;
  Extractor extractor_;
  Sentence sentence_;
  FeatureKeys keys_;
};

}  // namespace trellis
