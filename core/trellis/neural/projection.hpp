#pragma once

#include <trellis/neural/matrix.hpp>
#include <trellis/neural/quantized_matrix.hpp>

namespace trellis {

/// out = in weights' + bias. In training its weights are a block that can change. For tagging they
/// are packed, as floats or as int8, and the block keeps only its name and shape.
class Projection {
 public:
  Block weights;  ///< [outputs, inputs]
  Block bias;     ///< [1, outputs], always floats

  void pack();
  /// The block as it was before pack().
  Block unpacked_weights() const;

  void forward(Matrix out, ConstMatrix in, ThreadPool* pool) const;

 private:
  bool is_packed() const { return weights.values.empty() && weights.steps.empty(); }

  PackedMatrix floats_;
  QuantizedMatrix steps_;
};

}  // namespace trellis
