#pragma once

#include <trellis/features/token_features.hpp>

#include <cstddef>

namespace trellis::simd {

/// The backward pass of add_token_rows(): each row of `table` that token t lists gains row t of
/// `in`. Any values in `rows` are not read.
void add_to_token_rows(float* table, std::size_t width, const FeatureRows& rows, const float* in);

}  // namespace trellis::simd
