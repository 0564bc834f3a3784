#pragma once

#include <trellis/base/block.hpp>
#include <trellis/base/key_index.hpp>
#include <trellis/base/string_list.hpp>
#include <trellis/features/token_features.hpp>
#include <trellis/lattice/lattice.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace trellis {

/// A row of weights for each known feature: one for each label, or for each pair of labels.
struct FeatureTable {
  KeyIndex index;
  Block weights;
  /// For each row, or empty after compression: its text, and how much training used it, which is
  /// its mean squared value times the square root of its count.
  StringList names;
  std::vector<float> usage;

  /// Replaces `rows` by those of the known keys, and starts to load them.
  void look_up(const FeatureKeys& keys, FeatureRows& rows) const;
  /// The two halves of that, for a caller that has other work to do between them.
  void prefetch(const FeatureKeys& keys) const;
  void find_rows(const FeatureKeys& keys, FeatureRows& rows) const;
  void prefetch(const FeatureRows& rows) const;

  /// Adds each token's rows to a row of `sums`.
  void add_rows(const FeatureRows& rows, float* sums) const;
  void add_to_nodes(const FeatureRows& rows, Lattice& lattice) const {
    add_rows(rows, lattice.node(0));
  }
  /// Adds each token's rows to the pair scores of the step into it.
  void add_to_edges(const FeatureRows& rows, Lattice& lattice) const;

  /// The listed rows, as floats.
  FeatureTable select(std::span<const std::uint32_t> rows) const;
  /// The rows that have a weight other than 0.
  std::vector<std::uint32_t> rows_in_use() const;
};

}  // namespace trellis
