#include <trellis/neural/projection.hpp>

#include <algorithm>

namespace trellis {

void Projection::pack() {
  if (weights.is_quantized()) {
    steps_ = QuantizedMatrix(weights);
  } else {
    floats_.pack_transpose(weights);
  }
  weights.values = Floats();
  weights.steps = AlignedVector<std::int8_t>();
}

Block Projection::unpacked_weights() const {
  Block block = weights;
  if (!is_packed()) return block;
  if (!steps_.empty()) {
    steps_.unpack(block);
    return block;
  }
  block = Block(weights.name, weights.shape);
  for (std::size_t output = 0; output < block.shape.rows; ++output) {
    for (std::size_t input = 0; input < block.shape.columns; ++input) {
      block.row(output)[input] = floats_.at(input, output);
    }
  }
  return block;
}

void Projection::forward(Matrix out, ConstMatrix in, ThreadPool* pool) const {
  for (std::size_t row = 0; row < out.rows; ++row) {
    std::copy_n(bias.row(0), out.columns, out.row(row));
  }
  if (!is_packed()) return multiply_by_transpose(out, in, matrix_of(weights), Into::add, pool);
  if (!steps_.empty()) return steps_.add_product(out, in);
  multiply(out, in, floats_, Into::add, pool);
}

}  // namespace trellis
