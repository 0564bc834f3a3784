#pragma once

#include <trellis/model/model.hpp>

#include <cstddef>
#include <optional>

namespace trellis {

/// The model with int8 weights and no feature names, less the weights that matter less than
/// `threshold`: by default, as many as its scores can spare. What is compressed already stays as it
/// is.
Model compress(const Model& model, std::optional<float> threshold = std::nullopt);

/// The same, pruned just enough for its file to fit in `bytes`. Throws if nothing would do.
Model compress_to_size(const Model& model, std::size_t bytes);

}  // namespace trellis
