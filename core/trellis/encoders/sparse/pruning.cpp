// A weight's size alone says little of what it does: an online optimiser gives a feature that it
// saw once a large one. Dropping weight w from a feature seen n times moves the training scores by
// about w * w * n in the square, but frequent features overlap and stand in for each other, so the
// square root of n measures better.
//
// A row costs the bytes of its key as well as those of its weights, so it stays only if together
// they are worth that.
#include <trellis/encoders/sparse/pruning.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trellis {

FeatureTable prune_table(const FeatureTable& table, float threshold, bool is_real_valued) {
  constexpr float key_cost = 2.5F;  // A key and a count take 5 bytes, and a weight 2.
  std::vector<std::uint32_t> rows(table.index.size());
  std::iota(rows.begin(), rows.end(), 0);
  FeatureTable pruned = table.select(rows);

  const float least = threshold * threshold;
  for (const std::uint32_t row : rows) {
    const float usage = table.usage.empty() ? 1 : table.usage[row];
    const std::span weights(pruned.weights.row(row), pruned.weights.width());
    float surplus = 0;
    for (float& weight : weights) {
      const float worth = weight * weight * usage;
      if (worth < least) weight = 0;
      surplus += std::max(0.0F, worth - least);
    }
    if (surplus < key_cost * least) std::ranges::fill(weights, 0.0F);
  }

  pruned = pruned.select(pruned.rows_in_use());
  return {.index = KeyIndex::of_short_keys(pruned.index.short_keys()),
          .weights = pruned.weights.quantized(is_real_valued)};
}

}  // namespace trellis
