#include <trellis/neural/kernels/row_functions.hpp>

#include <trellis/base/eigen.hpp>

#include <cmath>
#include <numbers>
#include <unsupported/Eigen/SpecialFunctions>

namespace trellis {
namespace {

auto eigen_row(Matrix matrix, std::size_t row) {
  return Eigen::Map<Eigen::ArrayXf>(matrix.row(row), static_cast<Eigen::Index>(matrix.columns));
}
auto eigen_row(ConstMatrix matrix, std::size_t row) {
  return Eigen::Map<const Eigen::ArrayXf>(matrix.row(row),
                                          static_cast<Eigen::Index>(matrix.columns));
}
auto eigen_row(float* values, std::size_t count) { return eigen_row(Matrix{values, 1, count}, 0); }

constexpr float root_of_half = std::numbers::sqrt2_v<float> / 2;
// Products of anything smaller would be subnormal floats, which are slow.
constexpr float least_exponent = -40;

template <typename Row>
auto normal_cdf(const Row& x) {
  return 0.5F + 0.5F * (root_of_half * x).erf();
}

struct RowMoments {
  float mean;
  float inverse_deviation;
};

RowMoments moments_of_row(ConstMatrix in, std::size_t row, float epsilon) {
  const auto x = eigen_row(in, row);
  const float mean = x.mean();
  return {mean, 1 / std::sqrt((x - mean).square().mean() + epsilon)};
}

}  // namespace

void add_matrix(Matrix out, ConstMatrix in) {
  for (std::size_t row = 0; row < in.rows; ++row) eigen_row(out, row) += eigen_row(in, row);
}

void add_column_sums(float* sums, ConstMatrix in) {
  for (std::size_t row = 0; row < in.rows; ++row) eigen_row(sums, in.columns) += eigen_row(in, row);
}

[[gnu::flatten]] void gelu(Matrix out, ConstMatrix in) {
  for (std::size_t row = 0; row < in.rows; ++row) {
    const auto x = eigen_row(in, row);
    eigen_row(out, row) = x * normal_cdf(x);
  }
}

[[gnu::flatten]] void gelu_backward(Matrix gradient, ConstMatrix in) {
  constexpr float peak_density = std::numbers::inv_sqrtpi_v<float> * root_of_half;
  for (std::size_t row = 0; row < in.rows; ++row) {
    const auto x = eigen_row(in, row);
    eigen_row(gradient, row) *=
        normal_cdf(x) + peak_density * x * (-0.5F * x.square()).max(least_exponent).exp();
  }
}

void softmax_rows(Matrix values, float scale) {
  for (std::size_t row = 0; row < values.rows; ++row) {
    auto x = eigen_row(values, row);
    x = (scale * (x - x.maxCoeff())).max(least_exponent).exp();
    x *= 1 / x.sum();
  }
}

void softmax_rows_backward(Matrix gradient, ConstMatrix result, float scale) {
  for (std::size_t row = 0; row < result.rows; ++row) {
    auto d = eigen_row(gradient, row);
    const auto probability = eigen_row(result, row);
    d = scale * probability * (d - (d * probability).sum());
  }
}

void LayerNorm::forward(Matrix out, ConstMatrix in, float epsilon) const {
  for (std::size_t row = 0; row < in.rows; ++row) {
    const auto [mean, inverse_deviation] = moments_of_row(in, row, epsilon);
    eigen_row(out, row) =
        (eigen_row(in, row) - mean) * inverse_deviation * eigen_row(matrix_of(gain), 0) +
        eigen_row(matrix_of(bias), 0);
  }
}

void LayerNorm::backward(Matrix gradient, ConstMatrix in, float epsilon, float* gain_gradient,
                         float* bias_gradient) const {
  add_column_sums(bias_gradient, gradient);
  for (std::size_t row = 0; row < in.rows; ++row) {
    const auto [mean, inverse_deviation] = moments_of_row(in, row, epsilon);
    const auto normalized = (eigen_row(in, row) - mean) * inverse_deviation;
    auto d = eigen_row(gradient, row);
    eigen_row(gain_gradient, in.columns) += d * normalized;
    d *= eigen_row(matrix_of(gain), 0);
    d = inverse_deviation * (d - d.mean() - normalized * (d * normalized).mean());
  }
}

}  // namespace trellis
