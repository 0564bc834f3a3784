#pragma once

#include <trellis/neural/kernels/matrix.hpp>

// What a transformer does to each row on its own, and the derivatives. Each `_backward` replaces
// the gradient of a function's result by that of its argument. `out` may be `in`.
namespace trellis {

/// out += in.
void add_matrix(Matrix out, ConstMatrix in);
/// sums += the rows of `in`.
void add_column_sums(float* sums, ConstMatrix in);

/// GELU: x times the normal distribution's cumulative probability at x (Hendrycks and Gimpel 2016).
void gelu(Matrix out, ConstMatrix in);
void gelu_backward(Matrix gradient, ConstMatrix in);

/// Replaces each row by the softmax of `scale` times that row.
void softmax_rows(Matrix values, float scale);
void softmax_rows_backward(Matrix gradient, ConstMatrix result, float scale);

/// Layer normalisation: gives each row a mean of 0 and a variance of 1, and then each column its
/// own gain and bias (Ba, Kiros and Hinton 2016).
struct LayerNorm {
  Block gain;  ///< [1, columns]
  Block bias;  ///< [1, columns]

  /// `epsilon` is added to the variance.
  void forward(Matrix out, ConstMatrix in, float epsilon) const;
  /// Also adds to the gradients of the gain and the bias.
  void backward(Matrix gradient, ConstMatrix in, float epsilon, float* gain_gradient,
                float* bias_gradient) const;
};

}  // namespace trellis
