#pragma once

#include <trellis/neural/kernels/matrix.hpp>
#include <trellis/neural/kernels/quantized_matrix.hpp>

#include <cstddef>
#include <functional>
#include <string>

namespace trellis {

/// Where a network gets its weights: a file, a random start, or zeros for a gradient.
using MakeBlock = std::function<Block(const std::string& name, Block::Shape shape)>;

/// Weights[outputs, inputs], of floats or int8, laid out once for many products.
class PackedWeights {
 public:
  void pack(const Block& weights);
  bool empty() const { return quantized_.empty() && floats_.rows() == 0; }
  /// Gives `weights`, which has the name and shape of the block that was packed, its values back.
  void unpack(Block& weights) const;

  /// out = in weights' + bias.
  void apply(Matrix out, ConstMatrix in, const float* bias, ThreadPool* pool = nullptr) const;

 private:
  PackedMatrix floats_;
  QuantizedMatrix quantized_;
};

/// out = in weights' + bias.
class Linear {
 public:
  Linear() = default;
  /// The bias is always of floats.
  Linear(Block layer_weights, Block layer_bias);

  Block weights;  ///< [outputs, inputs]
  Block bias;     ///< [1, outputs]

  std::size_t outputs() const { return weights.shape.rows; }

  /// Speeds up forward(), and lets it use int8. Call it again whenever the weights change.
  void pack() { packed_.pack(weights); }
  /// The same, for weights too large to keep twice: the block is left with its name and shape.
  void pack_and_release();
  /// The block as it was before that.
  Block whole_weights() const;

  void forward(Matrix out, ConstMatrix in, ThreadPool* pool = nullptr) const;
  /// Given the gradient of `out`, finds that of `in`, and replaces those of the weights and the
  /// bias.
  void backward(Matrix d_in, Into into, ConstMatrix d_out, ConstMatrix in, Matrix d_weights,
                float* d_bias, ThreadPool* pool = nullptr) const;

 private:
  PackedWeights packed_;
};

}  // namespace trellis
