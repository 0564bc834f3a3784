#pragma once

#include <trellis/neural/kernels/matrix.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace trellis {

/// A layer's int8 weights, laid out for products in integers.
class QuantizedMatrix {
 public:
  /// A longer sum could overflow.
  static constexpr std::size_t most_inputs = 1 << 16;

  QuantizedMatrix() = default;
  /// From a quantised block of weights[outputs, inputs].
  explicit QuantizedMatrix(const Block& weights);

  bool empty() const { return scales_.empty(); }
  /// Gives `weights`, which has the shape of the block that this was made from, its integers and
  /// scales.
  void unpack(Block& weights) const;

  /// out += in weights'. Each row of `in` is first rounded to 256 levels between its extremes.
  void add_product(Matrix out, ConstMatrix in) const;

 private:
  std::size_t place_of(std::size_t output, std::size_t input) const;
  void sum_panel(MatrixView<std::int32_t> sums, const std::uint8_t* levels,
                 std::size_t output) const;

  std::size_t depth_ = 0;  // The inputs, padded to whole groups.
  AlignedVector<std::int8_t> panels_;
  std::vector<float> scales_;  // [outputs]
  std::vector<float> sums_;    // [outputs]: of each one's weights
};

}  // namespace trellis
