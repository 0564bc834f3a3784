// A weight's size alone says little of what it does: an online optimiser gives a feature that it
// saw once a large one. Dropping weight w from a feature seen n times moves the training scores by
// about w * w * n in the square, but frequent features overlap and stand in for each other, so a
// weight's worth is taken as
//
//     w * w * sqrt(n)
//
// A row costs the bytes of its key as well as those of its weights, so it stays only if together
// they are worth that.
//
// Learners differ a hundredfold in the scale of their weights, so no one threshold suits them all.
// The default is the greatest one that drops only a small share of the table's whole worth.
#include <trellis/encoders/sparse/pruning.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trellis {
namespace {

float usage_of(const FeatureTable& table, std::size_t row) {
  return table.usage.empty() ? 1 : table.usage[row];
}

// Sets to 0 the weights that are worth less than `least`, or whose row is not worth its key.
void drop_weights(FeatureTable& table, float least) {
  constexpr float key_cost = 2.5F;  // A key and a count take 5 bytes, and a weight 2.
  for (std::size_t row = 0; row < table.index.size(); ++row) {
    const float usage = usage_of(table, row);
    const std::span weights(table.weights.row(row), table.weights.width());
    float surplus = 0;
    for (float& weight : weights) {
      const float worth = weight * weight * usage;
      if (worth < least) weight = 0;
      surplus += std::max(0.0F, worth - least);
    }
    if (surplus < key_cost * least) std::ranges::fill(weights, 0.0F);
  }
}

// The worth of the difference between the table's weights and `other`.
double worth_of_change(const FeatureTable& table, const Block& other) {
  double sum = 0;
  Floats change(other.width());
  for (std::uint32_t row = 0; row < table.index.size(); ++row) {
    std::copy_n(table.weights.row(row), change.size(), change.data());
    const float minus_one = -1;
    other.add_rows(change.data(), {&row, 1}, &minus_one);
    sum += usage_of(table, row) * simd::dot(change.data(), change.data(), change.size());
  }
  return sum;
}

// The least worth that a weight must have, if those below it may be worth `budget` in all.
float affordable_worth(const FeatureTable& table, double budget) {
  FeatureTable trial{table.index, {}, {}, table.usage};
  const auto is_affordable = [&](double least) {
    trial.weights = table.weights;
    drop_weights(trial, static_cast<float>(least));
    return worth_of_change(table, trial.weights) <= budget;
  };
  // Even a threshold of `low` on every weight would be within the budget.
  double low = budget / static_cast<double>(4 * table.weights.values.size() + 1);
  double high = low * 0x1p16;
  for (int halving = 0; halving < 6; ++halving) {
    const double middle = std::sqrt(low * high);
    (is_affordable(middle) ? low : high) = middle;
  }
  return static_cast<float>(low);
}

}  // namespace

FeatureTable prune_table(const FeatureTable& table, const Pruning& pruning, bool is_real_valued) {
  std::vector<std::uint32_t> rows(table.index.size());
  std::iota(rows.begin(), rows.end(), 0);
  FeatureTable pruned = table.select(rows);
  // A large table comes of much data, and has more features that can stand in for each other.
  const double share = std::clamp(2e-8 * static_cast<double>(rows.size()), 0.001, 0.005);
  const double spare = share * worth_of_change(pruned, Block("zeros", pruned.weights.shape));
  // What an earlier compression kept has no usage, and nothing more to spare.
  if (!table.usage.empty() || pruning.is_forced) {
    drop_weights(pruned, pruning.threshold ? *pruning.threshold * *pruning.threshold
                                           : affordable_worth(pruned, spare));
  }
  pruned = pruned.select(pruned.rows_in_use());

  // One unit for all the rows is smaller and faster, unless most weights are lost beside the
  // greatest.
  Block steps = pruned.weights.quantized(is_real_valued);
  if (!pruning.threshold && worth_of_change(pruned, steps) > spare) {
    steps = pruned.weights.quantized(true);
  }
  return {.index = KeyIndex::of_short_keys(pruned.index.short_keys()), .weights = std::move(steps)};
}

}  // namespace trellis
