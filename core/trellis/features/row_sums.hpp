#pragma once

#include <trellis/features/token_features.hpp>

#include <cstddef>
#include <cstdint>

namespace trellis::simd {

/// simd::add_rows() for a whole sentence: row t of `out` gains the rows of `table` that token t
/// lists. Any values in `rows` are not read.
void add_token_rows(float* out, const float* table, std::size_t width, const FeatureRows& rows);
/// The same in integers, which must not overflow.
void add_token_rows(std::int16_t* out, const std::int8_t* table, std::size_t width,
                    const FeatureRows& rows);
void add_token_rows(std::int16_t* out, const std::int16_t* table, std::size_t width,
                    const FeatureRows& rows);

}  // namespace trellis::simd
