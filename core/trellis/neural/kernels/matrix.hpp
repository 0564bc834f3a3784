#pragma once

#include <trellis/base/block.hpp>
#include <trellis/base/thread_pool.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

// Dense matrices and their products. A product's result depends neither on the number of threads
// nor on the other rows in the batch. `out` must not overlap an input, and a pool must be idle.
namespace trellis {

/// A view of rows that lie `stride` floats apart.
template <typename Value>
struct MatrixView {
  Value* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t stride = 0;

  Value* row(std::size_t index) const { return data + index * stride; }
  MatrixView some_rows(std::size_t first, std::size_t count) const {
    return {row(first), count, columns, stride};
  }
  MatrixView some_columns(std::size_t first, std::size_t count) const {
    return {data + first, rows, count, stride};
  }
  // NOLINTNEXTLINE(google-explicit-constructor): as a pointer becomes a pointer to const.
  operator MatrixView<const Value>() const { return {data, rows, columns, stride}; }
};
using Matrix = MatrixView<float>;
using ConstMatrix = MatrixView<const float>;

/// For a block of floats whose depth is 1.
inline Matrix matrix_of(Block& block) {
  return {block.values.data(), block.shape.rows, block.shape.columns, block.stride()};
}
inline ConstMatrix matrix_of(const Block& block) {
  return {block.values.data(), block.shape.rows, block.shape.columns, block.stride()};
}

/// The block as floats, whether or not it is quantised.
Block block_as_floats(Block block);

/// A matrix in `scratch`, which grows if it must and is not cleared. Rows are padded like a
/// block's.
inline Matrix matrix_in(Floats& scratch, std::size_t rows, std::size_t columns) {
  const std::size_t stride = simd::padded(columns);
  if (scratch.size() < rows * stride) scratch.resize(rows * stride);
  return {scratch.data(), rows, columns, stride};
}

/// A matrix with memory of its own, which it keeps when it changes shape.
class Buffer : public Matrix {
 public:
  Buffer() = default;
  Buffer(Buffer&&) = default;
  Buffer& operator=(Buffer&&) = default;

  /// The values mean nothing until they are written.
  Matrix resize(std::size_t row_count, std::size_t column_count) {
    return static_cast<Matrix&>(*this) = matrix_in(storage_, row_count, column_count);
  }
  Matrix zeros(std::size_t row_count, std::size_t column_count) {
    resize(row_count, column_count);
    std::fill_n(data, rows * stride, 0.0F);
    return *this;
  }

 private:
  Floats storage_;
};

/// Whether a product replaces what `out` holds, or is added to it. Padding is left as it is.
enum class Into : std::uint8_t { replace, add };

/// out = a b. With b as weights[outputs, inputs], this is the gradient of a layer's input.
void multiply(Matrix out, ConstMatrix a, ConstMatrix b, Into into, ThreadPool* pool = nullptr);
/// out = a b', a layer's output.
void multiply_by_transpose(Matrix out, ConstMatrix a, ConstMatrix b, Into into,
                           ThreadPool* pool = nullptr);
/// out = a' b. With a as the gradient of a layer's output and b as its input, that of its weights.
void multiply_transpose_by(Matrix out, ConstMatrix a, ConstMatrix b, Into into,
                           ThreadPool* pool = nullptr);

/// The right-hand side of many products, laid out once as the kernel reads it. With few rows on the
/// left, laying it out is most of a product's cost.
class PackedMatrix {
 public:
  void pack(ConstMatrix b);
  void pack_transpose(ConstMatrix b);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  float at(std::size_t row, std::size_t column) const;

  friend void multiply(Matrix out, ConstMatrix a, const PackedMatrix& b, Into into,
                       ThreadPool* pool);

 private:
  void resize(std::size_t rows, std::size_t columns);

  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t width_ = 0;  // Of a panel.
  Floats panels_;
};

/// out = a b.
void multiply(Matrix out, ConstMatrix a, const PackedMatrix& b, Into into,
              ThreadPool* pool = nullptr);

/// Runs tasks 0 to `count` - 1: on the pool, or on this thread if there is none.
template <typename Work>
void run_tasks(ThreadPool* pool, std::size_t count, const Work& work) {
  if (pool != nullptr && pool->size() > 1 && count > 1) {
    return pool->run(count, [&work](std::size_t task, std::size_t /*thread*/) { work(task); });
  }
  for (std::size_t task = 0; task < count; ++task) work(task);
}

}  // namespace trellis
