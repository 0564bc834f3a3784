#pragma once

#include <trellis/base/aligned.hpp>
#include <trellis/neural/kernels/matrix.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace trellis {

/// Int8 weights[outputs, inputs], laid out for this processor. The outputs are cut into panels. A
/// panel has the first `group` inputs of each of its outputs, then the next `group`, and so on.
struct IntegerPanels {
  struct Layout {
    std::size_t width = 0;  ///< The outputs in a panel.
    std::size_t group = 0;
    void (*apply)(Matrix out, ConstMatrix in, const IntegerPanels& weights,
                  const float* bias) = nullptr;
  };

  /// The fastest layout for weights that do or do not have small sums: see quantize_for_products().
  static Layout layout_for(bool has_small_sums);

  Layout layout;
  std::size_t depth = 0;  ///< The inputs, padded to a multiple of simd::lanes.
  AlignedVector<std::int8_t> integers;
  /// For each output, and then to the end of the last panel: its scale, and its integers' sum.
  std::vector<float> scales;
  std::vector<std::int32_t> sums;
};

}  // namespace trellis
