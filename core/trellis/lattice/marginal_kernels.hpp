#pragma once

#include <cstddef>

/// The inner loops of forward-backward. Every `width` is a multiple of simd::lanes.
namespace trellis::marginal_kernels {

/// out = scores - shift, where the shift is the greatest score, or 0 if all are forbidden. Returns
/// the shift.
float subtract_greatest(float* out, const float* scores, std::size_t width);

/// A square matrix, whose rows are padded to `width`.
struct Square {
  const float* values;
  std::size_t size;
  std::size_t width;
};

/// product = in matrix, and out = product * factors * scale. Returns the sum of `out`, which may be
/// `factors`.
float step(float* out, float* product, const float* in, Square matrix, const float* factors,
           float scale);

/// out[i][j] += scale * matrix[i][j] * the sum over t < count of left[t][i] * right[t][j]. All rows
/// are as wide as the matrix's.
void add_outer_products(float* out, Square matrix, float scale, const float* left,
                        const float* right, std::size_t count);

}  // namespace trellis::marginal_kernels
