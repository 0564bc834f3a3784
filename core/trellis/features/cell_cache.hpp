#pragma once

#include <trellis/base/key_index.hpp>
#include <trellis/base/string_list.hpp>
#include <trellis/features/feature_set.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// The hashes of a column's views, for each distinct cell met lately. A cell met before costs one
/// hash and one look-up; only a new one has its text folded and transformed.
class CellCache {
 public:
  /// The cache starts afresh when a sentence finds it holding `capacity` cells. With `keeps_text`
  /// it has each view's text too, for naming features.
  CellCache(const FeatureSet& features, std::size_t column, std::size_t capacity, bool keeps_text);

  /// Takes up a sentence's cells. Returns whether that began by forgetting all earlier entries.
  bool load(const StringList& cells);

  /// The number of entries. They are numbered in the order that they were met.
  std::uint32_t size() const { return index_.size(); }
  /// The entry of the cell at `token`, which may lie outside the sentence by the template's reach.
  std::uint32_t entry(int token) const { return entries_[token + features_->reach]; }
  /// The same for every token.
  const std::uint32_t* entries() const { return entries_.data() + features_->reach; }
  std::uint64_t hash(std::uint32_t entry, std::size_t view) const {
    return hashes_[view][entry - forgotten_[view]];
  }
  /// Lets go of a view's hashes for the entries so far, of which the caller needs none again.
  void forget(std::size_t view) {
    hashes_[view].clear();
    forgotten_[view] = size();
  }
  /// That view's hash for each token, which may lie outside the sentence likewise.
  const std::uint64_t* hashes_in_order(std::size_t view);
  std::string_view text(std::uint32_t entry, std::size_t view) const {
    return texts_[entry * view_count_ + view];
  }

 private:
  void start_afresh();
  void add_views(std::string_view cell);
  void add_view(std::size_t view, std::string_view text);
  std::string_view apply(const Transform& transform, std::string_view text,
                         std::string& buffer) const;

  const FeatureSet* features_;
  const FeatureSet::Column* column_;
  std::size_t view_count_;
  std::size_t capacity_;
  bool keeps_text_;
  KeyIndex index_;
  // [views][entries]: few views are read again and again, and so those stay in the cache.
  std::vector<std::vector<std::uint64_t>> hashes_;
  std::vector<std::uint32_t> forgotten_;  // [views]: the entries before the first of those.
  StringList texts_;                      // [entries][views]
  std::vector<std::uint32_t> entries_;    // [reach + tokens + reach]
  std::vector<std::uint64_t> cell_keys_;  // [tokens]
  std::vector<std::string_view> cells_;   // [tokens]
  std::vector<std::vector<std::uint64_t>> in_order_;  // For each view; empty until asked for.
  std::string folded_;
  std::string lower_;
  std::vector<std::string> buffers_;  // One for each step of a chain.
};

}  // namespace trellis
