#pragma once

#include <trellis/corpus/sentence.hpp>
#include <trellis/features/cell_cache.hpp>
#include <trellis/features/feature_set.hpp>
#include <trellis/features/token_features.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace trellis {

/// The template engine. A feature's key is the hash of its line's literal text, combined with the
/// hash of each cell that the line reads; its text is never built, except to name it. An extractor
/// is scratch memory: use one for each thread.
class Extractor {
 public:
  struct Options {
    std::size_t cache_capacity = std::size_t{1} << 17;  ///< Distinct cells of each column.
    bool names_features = false;
  };

  /// `features` must outlive the extractor.
  Extractor(const FeatureSet& features, Options options);

  /// Takes up a sentence, which must outlive the calls below. Throws if it lacks a column or the
  /// attributes that the template reads.
  void load(const Sentence& sentence);

  /// Replaces `keys` by what `lines` give at each token, in their order.
  void extract(const FeatureSet::Lines& lines, FeatureKeys& keys);
  /// Appends the text of the feature that extract() put `index`-th at `token`.
  void append_name(const FeatureSet::Lines& lines, int token, std::size_t index, std::string& name);

  const CellCache& cache(std::size_t column) const { return caches_[column]; }
  CellCache& cache(std::size_t column) { return caches_[column]; }
  /// Whether the last load() made that column's cache start afresh.
  bool was_cleared(std::size_t column) const { return cleared_[column]; }

 private:
  using Origin = std::pair<const FeatureSet::Line*, std::size_t>;

  Origin origin_of(const FeatureSet::Lines& lines, int token, std::size_t index);
  const std::uint64_t* hashes_in_order(const FeatureSet::Read& read);
  bool is_inside(int token) const { return token >= 0 && token < tokens_; }
  void match_lists();
  WordList::Place place(const FeatureSet::Read& read, int token) const;
  void extract_plain(const FeatureSet::Lines& lines, FeatureKeys& keys);
  template <typename Visit>
  void for_each_feature(const FeatureSet::Line& line, int token, const Visit& visit) const;
  std::uint64_t hash_of(const FeatureSet::Read& read, int token, std::size_t attribute) const;
  float number_at(const FeatureSet::Read& read, int token) const;

  const FeatureSet* features_;
  bool has_real_values_;
  const Sentence* sentence_ = nullptr;
  int tokens_ = 0;
  std::vector<CellCache> caches_;
  std::vector<bool> cleared_;
  std::vector<std::uint64_t> read_hashes_;  // [tokens]
  std::vector<std::uint64_t> lower_words_;
  std::vector<WordList::Place> places_;  // [lists][tokens]
  // The line and the attribute of each feature of the token that was last named.
  std::vector<Origin> named_;
  const FeatureSet::Lines* named_lines_ = nullptr;
  int named_token_ = 0;
};

}  // namespace trellis
