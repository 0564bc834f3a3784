#pragma once

#include <trellis/features/extractor.hpp>
#include <trellis/features/feature_table.hpp>
#include <trellis/features/key_filter.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace trellis {

/// Adds a template's U lines to a lattice, for weights that no longer change. It gives what
/// extracting, looking up and adding every feature would, several times faster. It is scratch
/// memory: use one for each thread.
///
/// `Sum` is float or, where sums_in_integers() allows, std::int16_t, which is faster and half the
/// size.
template <typename Sum>
class NodeScorer {
 public:
  /// Both must outlive the scorer.
  NodeScorer(const FeatureSet& features, const FeatureTable& table);

  void score(const Sentence& sentence, Lattice& lattice);
  /// With the last sentence loaded.
  Extractor& extractor() { return extractor_; }

 private:
  /// The lines that read one column at one offset, and nothing else.
  struct Group {
    int row = 0;
    FeatureSet::Lines lines;
  };
  struct ColumnSums {
    std::vector<Group> groups;
    std::vector<std::size_t> summed_views;  // Those that only the groups read.
    AlignedVector<Sum> sums;                // [entries][groups][stride]
    std::uint32_t entries = 0;
    FeatureRows picked;  // Each token's rows of `sums`, one for each group.
  };

  std::size_t plan(const FeatureSet& features);
  void sum_new_entries(std::size_t column);
  void pick_sums(std::size_t column, int tokens);
  void ask_for(FeatureKeys& keys) const;
  void add_all(Sum* totals) const;
  void add_weights(Sum* sums) const;

  const FeatureTable* table_;
  KeyFilter filter_;
  std::vector<ColumnSums> columns_;
  FeatureSet::Lines others_;
  Extractor extractor_;
  FeatureKeys other_keys_;
  FeatureKeys keys_;  // Of new cells.
  FeatureRows rows_;
  AlignedVector<Sum> totals_;  // [tokens][stride], where the lattice itself cannot hold them
};

/// Whether a token's rows can be added up as integers with one scale, in 16 bits.
bool sums_in_integers(const FeatureSet& features, const FeatureTable& table);

}  // namespace trellis
