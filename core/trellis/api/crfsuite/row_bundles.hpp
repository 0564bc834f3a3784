#pragma once

#include <trellis/api/crfsuite/feature_layout.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace trellis::crfsuite {

/// Attributes come in the same groups again and again: a word with its suffixes, or a part of
/// speech with its class. While the weights stand still for a whole pass, such a group's rows can
/// be summed once, into a *bundle*, and an item then has half as many rows to add.
///
/// The groups are found as in byte-pair encoding: two rows that are often neighbours in an item's
/// list become one, and then the same is done again. Bundles are further rows, after the layout's.
class RowBundles {
 public:
  /// Puts the bundles into the sequences. Their layout has `rows` rows of `stride` floats.
  RowBundles(std::span<PlacedSequence> sequences, std::size_t rows, std::size_t stride);

  /// For each row, bundles included: how often the sequences have it now.
  const std::vector<std::uint32_t>& uses() const { return uses_; }

  /// Sets the bundles' rows of `weights` from the others.
  void sum(float* weights) const;
  /// The backward pass of that: each bundle's row of `gradient` is added to those of its parts.
  void spread(float* gradient) const;

 private:
  struct Bundle {
    std::uint32_t left = 0;
    std::uint32_t right = 0;
  };

  void join_neighbours(std::span<PlacedSequence> sequences);

  std::size_t first_;
  std::size_t stride_;
  std::vector<Bundle> bundles_;
  std::vector<std::uint32_t> uses_;
};

}  // namespace trellis::crfsuite
