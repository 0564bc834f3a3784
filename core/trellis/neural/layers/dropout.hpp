#pragma once

#include <trellis/base/hash.hpp>
#include <trellis/base/random.hpp>
#include <trellis/neural/kernels/matrix.hpp>

#include <cstddef>
#include <cstdint>

namespace trellis {

/// Zeroes a share of some values, and scales the rest so that their expected sum stays (Srivastava
/// et al. 2014). The choice is a hash of the seed and the place, so no mask is kept: applying it to
/// the gradient is the backward pass.
struct Dropout {
  float rate = 0;
  std::uint64_t seed = 0;

  /// Another choice, for another part of the network.
  Dropout at(std::uint64_t part) const { return {rate, hash_combine(seed, part + 1)}; }

  void apply(Matrix values) const {
    if (rate == 0) return;
    const float kept = 1 / (1 - rate);
    for (std::size_t row = 0; row < values.rows; ++row) {
      for (std::size_t column = 0; column < values.columns; ++column) {
        values.row(row)[column] *= unit_hash(seed, row * values.columns + column) < rate ? 0 : kept;
      }
    }
  }
};

}  // namespace trellis
