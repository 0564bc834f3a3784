#pragma once

#include <cstddef>

/// What L-BFGS does to each weight, beside plain sums and products. Every call works on `count` of
/// them, a multiple of simd::lanes that is small enough to be summed in floats.
namespace trellis::lbfgs_sweeps {

/// OWL-QN's stand-in for the gradient under an L1 penalty.
void find_pseudo_gradient(float* out, const float* gradient, const float* point, float l1,
                          std::size_t count);
/// OWL-QN's projections of a step from `point`.
void keep_within_orthant(float* step, const float* point, const float* pseudo_gradient,
                         std::size_t count);

/// trial = point + step. Returns the L1 norm of the trial.
float take_step(float* trial, const float* point, const float* step, std::size_t count);
/// (gradient + 2 l2 trial) . (trial - point)
float change_along_step(const float* gradient, float l2, const float* trial, const float* point,
                        std::size_t count);

/// A vector's value after a step, and before it.
struct Change {
  const float* after;
  const float* before;
};
/// Packs the two changes into the bits of `pair`. Since they only shape an estimate, each keeps the
/// high 16 bits of its floats (bfloat16).
void pack_pair(float* pair, Change s, Change y, std::size_t count);
/// Adds s . g, s . y', y . g and y . y' to four `sums`, where y' is the y of `newest`.
void add_products(double* sums, const float* pair, const float* newest, const float* g,
                  std::size_t count);
/// out += of_s * s + of_y * y
void add_pair(float* out, const float* pair, float of_s, float of_y, std::size_t count);

}  // namespace trellis::lbfgs_sweeps
