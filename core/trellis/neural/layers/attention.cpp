#include <trellis/neural/layers/attention.hpp>

#include <trellis/neural/kernels/row_functions.hpp>

#include <cmath>

namespace trellis {
namespace {

// The work of one head on one window.
struct AttentionTask {
  RowRange window;
  std::size_t first_column;
  std::size_t columns;
  std::size_t all_columns;

  AttentionTask(const Attention& attention, std::size_t task, std::size_t width)
      : window(attention.windows[task / attention.heads]),
        first_column(task % attention.heads * (width / attention.heads)),
        columns(width / attention.heads),
        all_columns(width) {}

  auto band(auto matrix, std::size_t third = 0) const {
    return matrix.some_rows(window.first, window.count)
        .some_columns(third * all_columns + first_column, columns);
  }
  auto queries(auto matrix) const { return band(matrix, 0); }
  auto keys(auto matrix) const { return band(matrix, 1); }
  auto values(auto matrix) const { return band(matrix, 2); }

  float scale() const { return 1 / std::sqrt(static_cast<float>(columns)); }

  // The attention weights: how much each row attends to each. They are cheaper to find again than
  // to keep for the backward pass.
  Matrix weights(ConstMatrix in) const {
    thread_local Floats scratch;
    const Matrix result = matrix_in(scratch, window.count, window.count);
    multiply_by_transpose(result, queries(in), keys(in), Into::replace);
    softmax_rows(result, scale());
    return result;
  }
};

}  // namespace

void Attention::forward(Matrix out, ConstMatrix in, ThreadPool* pool) const {
  run_tasks(pool, windows.size() * heads, [&](std::size_t index) {
    const AttentionTask task(*this, index, out.columns);
    multiply(task.band(out), task.weights(in), task.values(in), Into::replace);
  });
}

void Attention::backward(Matrix in_gradient, ConstMatrix out_gradient, ConstMatrix in,
                         ThreadPool* pool) const {
  run_tasks(pool, windows.size() * heads, [&](std::size_t index) {
    thread_local Floats scratch;
    const AttentionTask task(*this, index, out_gradient.columns);
    const Matrix weights = task.weights(in);
    const Matrix d_weights = matrix_in(scratch, weights.rows, weights.columns);
    multiply_transpose_by(task.values(in_gradient), weights, task.band(out_gradient),
                          Into::replace);
    multiply_by_transpose(d_weights, task.band(out_gradient), task.values(in), Into::replace);
    softmax_rows_backward(d_weights, weights, task.scale());
    multiply(task.queries(in_gradient), d_weights, task.keys(in), Into::replace);
    multiply_transpose_by(task.keys(in_gradient), d_weights, task.queries(in), Into::replace);
  });
}

}  // namespace trellis
