#pragma once

#include <trellis/base/aligned.hpp>
#include <trellis/neural/kernels/integer_tiles.hpp>
#include <trellis/neural/kernels/matrix.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace trellis {

/// Int8 weights[outputs, inputs], laid out for these tiles.
struct IntegerPanels {
  IntegerTiles tiles;
  std::size_t depth = 0;  ///< The inputs, padded to a multiple of simd::lanes.
  AlignedVector<std::int8_t> integers;
  // These have an entry for each output, and then to the end of the last panel.
  Floats scales;
  Floats weight_sums;
  /// What the tiles' sum lacks, if the levels are held with 128 taken from them.
  AlignedVector<std::int32_t> shortfalls;
};

/// out = in weights' + bias.
void multiply_in_integers(Matrix out, ConstMatrix in, const IntegerPanels& weights,
                          const float* bias);

}  // namespace trellis
