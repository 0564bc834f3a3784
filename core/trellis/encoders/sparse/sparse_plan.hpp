#pragma once

#include <trellis/encoders/setup.hpp>

#include <cstddef>

namespace trellis {

/// What the defaults of a sparse model depend on, in its training data.
struct SparseTask {
  std::size_t tokens = 0;
  std::size_t features = 0;  ///< Summed over the tokens.
  bool is_dense = false;     ///< Whether a few attributes, such as pixels, are all that it has.
  bool has_spans = false;
  bool stops_early = false;
  bool is_unhurried = false;  ///< As in SparseSetup.
};

/// The most different attributes that a dense corpus of so many tokens has.
constexpr std::size_t most_dense_attributes(std::size_t tokens) { return tokens / 20; }

/// The hyperparameters that suit a linear model over sparse features.
Plan sparse_plan(const TrainingRequest& request, const SparseTask& task);

}  // namespace trellis
