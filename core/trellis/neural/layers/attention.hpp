#pragma once

#include <trellis/neural/kernels/matrix.hpp>

#include <cstddef>
#include <span>

// Self-attention (Vaswani et al. 2017). Each head owns a band of the columns, and computes
//
//     softmax(queries keys' / sqrt(columns in the band)) values
namespace trellis {

/// Rows that attend to each other and to no others. A batch is such windows end to end, so it needs
/// no padding and no mask.
struct RowRange {
  std::size_t first = 0;
  std::size_t count = 0;
};

struct Attention {
  std::span<const RowRange> windows;
  std::size_t heads = 1;

  /// Each row of `in` is a query, a key and a value, each as wide as `out`.
  void forward(Matrix out, ConstMatrix in, ThreadPool* pool) const;
  /// Replaces `in_gradient`.
  void backward(Matrix in_gradient, ConstMatrix out_gradient, ConstMatrix in,
                ThreadPool* pool) const;
};

}  // namespace trellis
