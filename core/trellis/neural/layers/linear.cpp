#include <trellis/neural/layers/linear.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/neural/kernels/row_functions.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

void fill_rows(Matrix out, const float* values) {
  for (std::size_t row = 0; row < out.rows; ++row) std::copy_n(values, out.columns, out.row(row));
}

}  // namespace

void PackedWeights::pack(const Block& weights) {
  quantized_ = weights.is_quantized() ? QuantizedMatrix(weights) : QuantizedMatrix();
  if (!weights.is_quantized()) floats_.pack_transpose(matrix_of(weights));
}

void PackedWeights::unpack(Block& weights) const {
  if (!quantized_.empty()) return quantized_.unpack(weights);
  weights = Block(weights.name, weights.shape);
  for (std::size_t output = 0; output < weights.shape.rows; ++output) {
    for (std::size_t input = 0; input < weights.shape.columns; ++input) {
      weights.row(output)[input] = floats_.at(input, output);
    }
  }
}

void PackedWeights::apply(Matrix out, ConstMatrix in, const float* bias, ThreadPool* pool) const {
  if (!quantized_.empty()) return quantized_.apply(out, in, bias);
  fill_rows(out, bias);
  multiply(out, in, floats_, Into::add, pool);
}

Linear::Linear(Block layer_weights, Block layer_bias)
    : weights(std::move(layer_weights)), bias(std::move(layer_bias)) {
  if (bias.is_quantized())
    throw Error(fmt::format("the tensor {} is not of floats", quote(bias.name)));
}

void Linear::pack_and_release() {
  pack();
  weights.values = Floats();
  weights.integers = AlignedVector<std::int8_t>();
}

Block Linear::whole_weights() const {
  Block block = weights;
  if (block.values.empty() && block.integers.empty()) packed_.unpack(block);
  return block;
}

void Linear::forward(Matrix out, ConstMatrix in, ThreadPool* pool) const {
  if (!packed_.empty()) return packed_.apply(out, in, bias.row(0), pool);
  fill_rows(out, bias.row(0));
  multiply_by_transpose(out, in, matrix_of(weights), Into::add, pool);
}

void Linear::backward(Matrix d_in, Into into, ConstMatrix d_out, ConstMatrix in, Matrix d_weights,
                      float* d_bias, ThreadPool* pool) const {
  multiply(d_in, d_out, matrix_of(weights), into, pool);             // d_out weights
  multiply_transpose_by(d_weights, d_out, in, Into::replace, pool);  // d_out' in
  std::fill_n(d_bias, outputs(), 0.0F);
  add_column_sums(d_bias, d_out);
}

}  // namespace trellis
