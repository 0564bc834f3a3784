#pragma once

#include <trellis/lattice/pair_weights.hpp>

#include <cstddef>
#include <optional>

namespace trellis {

/// What forward-backward reads and writes. Each table has a
/// row of `stride` floats for each token.
struct ScaledTables {
  std::size_t tokens = 0;
  std::size_t labels = 0;
  std::size_t stride = 0;
  const float* const* unary = nullptr;  ///< For each token. It may be its own row of `onward`.
  const PairWeights* pairs = nullptr;   ///< One, or one for each step.
  bool is_positional = false;

  float* forward = nullptr;
  float* onward = nullptr;
  float* marginals = nullptr;
  float* scales = nullptr;  ///< [tokens + 1]

  /// Those of the step into `token`.
  const PairWeights& pair(std::size_t token) const { return pairs[is_positional ? token - 1 : 0]; }
};

/// Fills the tables, and returns log Z; or nothing, if a float's range is not enough.
std::optional<double> scaled_forward_backward(const ScaledTables& tables);

/// Adds `weight` times the pair marginals of `steps` steps to the matrix `out`. They are the steps
/// into `token` and those after it, and must share their pair weights.
void add_pair_marginals(const ScaledTables& tables, std::size_t token, std::size_t steps,
                        float weight, float* out);

}  // namespace trellis
