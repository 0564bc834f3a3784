#pragma once

#include <trellis/base/random.hpp>
#include <trellis/neural/kernels/matrix.hpp>

namespace trellis::testing {

/// Sets each weight to a value between -`size` and `size`.
inline void randomize(Block& block, Random& random, float size = 1) {
  for (std::size_t row = 0; row < block.shape.rows; ++row) {
    for (std::size_t column = 0; column < block.shape.columns; ++column) {
      block.row(row)[column] = size * static_cast<float>(2 * random.uniform() - 1);
    }
  }
}

inline Block random_block(std::size_t rows, std::size_t columns, Random& random) {
  Block block("random", {rows, columns});
  randomize(block, random);
  return block;
}

}  // namespace trellis::testing
