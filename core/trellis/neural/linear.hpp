#pragma once

#include <trellis/neural/matrix.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>

// The small parts that a recurrent network is built from.
namespace trellis {

/// Where a network gets its weights: a file, a random start, or zeros for a gradient.
using MakeBlock = std::function<Block(const std::string& name, Block::Shape shape)>;

/// A matrix that keeps its memory when it changes shape.
class Buffer {
 public:
  /// The values mean nothing until they are written.
  Matrix resize(std::size_t rows, std::size_t columns) {
    rows_ = rows;
    columns_ = columns;
    return matrix_in(values_, rows, columns);
  }
  Matrix zeros(std::size_t rows, std::size_t columns) {
    const Matrix matrix = resize(rows, columns);
    std::fill_n(matrix.data, rows * matrix.stride, 0.0F);
    return matrix;
  }
  Matrix view() { return resize(rows_, columns_); }

 private:
  Floats values_;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
};

/// out = in weights' + bias.
struct Linear {
  Linear(const std::string& name, std::size_t outputs, std::size_t inputs, const MakeBlock& make)
      : weights(make(name + ".weights", {outputs, inputs})),
        bias(make(name + ".bias", {1, outputs})) {}

  std::size_t outputs() const { return weights.shape.rows; }

  /// Call it after the weights change.
  void pack() { packed.pack_transpose(weights); }

  void apply(Matrix out, ConstMatrix in) const {
    for (std::size_t row = 0; row < out.rows; ++row) {
      std::copy_n(bias.row(0), out.columns, out.row(row));
    }
    multiply(out, in, packed, Into::add);
  }

  Block weights;
  Block bias;  ///< Always floats.
  PackedMatrix packed;
};

}  // namespace trellis
