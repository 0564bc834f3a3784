#pragma once

#include <trellis/features/extractor.hpp>
#include <trellis/features/feature_table.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace trellis {

/// Adds a template's U lines to a lattice, for weights that no longer change. It gives what
/// extracting, looking up and adding every feature would, several times faster. It is scratch
/// memory: use one for each thread.
class NodeScorer {
 public:
  /// Both must outlive the scorer.
  NodeScorer(const FeatureSet& features, const FeatureTable& table);

  void score(const Sentence& sentence, Lattice& lattice);
  /// With the last sentence loaded.
  const Extractor& extractor() const { return extractor_; }

 private:
  /// The lines that read one column at one offset, and nothing else.
  struct Group {
    int row = 0;
    FeatureSet::Lines lines;
  };
  struct ColumnSums {
    std::vector<Group> groups;
    Floats sums;  // [entries][groups][stride]
    std::uint32_t entries = 0;
    std::vector<std::uint32_t> picked;  // [tokens][groups]: the sentence's rows of `sums`
  };

  std::size_t plan(const FeatureSet& features);
  void sum_new_entries(std::size_t column);
  void pick_sums(std::size_t column, int tokens);
  void add_sums(std::size_t column, Lattice& lattice);

  const FeatureTable* table_;
  std::vector<ColumnSums> columns_;
  FeatureSet::Lines others_;
  Extractor extractor_;
  FeatureKeys keys_;
  FeatureRows rows_;
};

}  // namespace trellis
