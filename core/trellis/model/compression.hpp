#pragma once

#include <trellis/model/model.hpp>

#include <cstddef>

namespace trellis {

/// Costs a linear model at most about a tenth of a point.
inline constexpr float default_prune_threshold = 0.2F;

/// The model with int8 weights and no feature names, less the weights that matter less than
/// `threshold`.
Model compress(const Model& model, float threshold = default_prune_threshold);

/// The same, pruned just enough for its file to fit in `bytes`. Throws if nothing would do.
Model compress_to_size(const Model& model, std::size_t bytes);

}  // namespace trellis
