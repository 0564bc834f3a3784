#pragma once

#include <trellis/neural/kernels/integer_product.hpp>

#include <cstddef>

namespace trellis {

/// A layer's weights[outputs, inputs], rounded to int8 with a scale for each row. From 96 inputs
/// on, the scale is a little coarser than it need be, so that the integers have *small sums*: any
/// four that x86 adds together, times inputs of up to 255, fit in 16 bits.
Block quantize_for_products(const Block& weights);
bool has_small_sums(const Block& quantized);

/// A layer's int8 weights, laid out for products in integers.
class QuantizedMatrix {
 public:
  /// A longer sum could overflow.
  static constexpr std::size_t most_inputs = 1 << 16;

  QuantizedMatrix() = default;
  /// From a quantised block of weights[outputs, inputs].
  explicit QuantizedMatrix(const Block& weights);

  bool empty() const { return panels_.scales.empty(); }
  /// Gives `weights`, which has the shape of the block that this was made from, its integers and
  /// scales.
  void unpack(Block& weights) const;

  /// out = in weights' + bias. Each row of `in` is first rounded to 256 levels between its
  /// extremes.
  void apply(Matrix out, ConstMatrix in, const float* bias) const {
    multiply_in_integers(out, in, panels_, bias);
  }

 private:
  IntegerPanels panels_;
};

}  // namespace trellis
