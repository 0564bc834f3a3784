#include <trellis/neural/kernels/row_functions.hpp>

#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/neural/kernels/row_functions.simd.cpp"
#include <trellis/base/dispatch.hpp>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

constexpr float root_of_half = std::numbers::sqrt2_v<float> / 2;

// Products of anything below exp(-40) would be subnormal floats, which are slow.
HWY_INLINE Vector floored_exp(Vector x) { return hn::Exp(FloatTag(), hn::Max(all(-40), x)); }

// erf(z) = 1 - 1 / (1 + p(z))^16 for a polynomial p, to 0.0000003 (Abramowitz and Stegun, formula
// 7.1.28). The 1 is kept apart while squaring, or it would swallow the last digits of p.
HWY_INLINE Vector normal_cdf(Vector x) {
  const Vector z = hn::Min(root_of_half * hn::Abs(x), all(6));
  Vector p = all(0.0000430638F);
  p = hn::MulAdd(p, z, all(0.0002765672F));
  p = hn::MulAdd(p, z, all(0.0001520143F));
  p = hn::MulAdd(p, z, all(0.0092705272F));
  p = hn::MulAdd(p, z, all(0.0422820123F));
  p = hn::MulAdd(p, z, all(0.0705230784F)) * z;
#pragma GCC unroll 4
  for (int squaring = 0; squaring < 4; ++squaring) p = p * (p + 2);
  const Vector tail = all(0.5F) / (p + 1);
  return hn::IfThenElse(x < all(0), tail, 1 - tail);
}

// The sum of term(at) over a row.
HWY_INLINE float sum_over(std::size_t count, const auto& term) {
  Vector total = all(0);
  for_each_vector(count, [&](auto at) { total += at.within(term(at), 0); });
  return hn::ReduceSum(FloatTag(), total);
}

HWY_INLINE float mean_over(std::size_t count, const auto& term) {
  return sum_over(count, term) / static_cast<float>(count);
}

HWY_FLATTEN void add_row(float* out, const float* in, std::size_t count) {
  for_each_vector(count, [=](auto at) { at.store(out, at(out) + at(in)); });
}

HWY_FLATTEN void gelu_row(float* out, const float* x, std::size_t count) {
  for_each_vector(count, [=](auto at) { at.store(out, at(x) * normal_cdf(at(x))); });
}

HWY_FLATTEN void gelu_row_backward(float* d, const float* in, std::size_t count) {
  constexpr float peak_density = std::numbers::inv_sqrtpi_v<float> * root_of_half;
  for_each_vector(count, [=](auto at) {
    const Vector x = at(in);
    at.store(d, at(d) * (normal_cdf(x) + peak_density * x * floored_exp(-0.5F * x * x)));
  });
}

HWY_FLATTEN void softmax_row(float* x, std::size_t count, float scale) {
  Vector greatest = all(x[0]);
  for_each_vector(count, [&](auto at) { greatest = hn::Max(greatest, at.within(at(x), x[0])); });
  greatest = hn::MaxOfLanes(FloatTag(), greatest);
  const float share = 1 / sum_over(count, [&](auto at) {
                        const Vector power = floored_exp(scale * (at(x) - greatest));
                        at.store(x, power);
                        return power;
                      });
  for_each_vector(count, [=](auto at) { at.store(x, share * at(x)); });
}

HWY_FLATTEN void softmax_row_backward(float* d, const float* probability, std::size_t count,
                                      float scale) {
  const float expected = sum_over(count, [=](auto at) { return at(d) * at(probability); });
  for_each_vector(count,
                  [=](auto at) { at.store(d, scale * at(probability) * (at(d) - expected)); });
}

// A row, shifted and scaled to a mean of 0 and a variance of 1.
struct NormalizedRow {
  const float* x;
  float mean;
  float inverse_deviation;

  HWY_INLINE Vector operator()(auto at) const { return (at(x) - mean) * inverse_deviation; }
};

HWY_FLATTEN NormalizedRow normalize_row(const float* x, std::size_t count, float epsilon) {
  const float mean = mean_over(count, [=](auto at) { return at(x); });
  const float variance = mean_over(count, [=](auto at) { return (at(x) - mean) * (at(x) - mean); });
  return {x, mean, 1 / std::sqrt(variance + epsilon)};
}

HWY_FLATTEN void norm_row(float* out, const float* in, const LayerNorm& norm, float epsilon) {
  const std::size_t count = norm.gain.shape.columns;
  const float* gain = norm.gain.row(0);
  const float* bias = norm.bias.row(0);
  const NormalizedRow normalized = normalize_row(in, count, epsilon);
  for_each_vector(count, [=](auto at) { at.store(out, normalized(at) * at(gain) + at(bias)); });
}

HWY_FLATTEN void norm_row_backward(float* d, const float* in, const LayerNorm& norm, float epsilon,
                                   float* d_gain) {
  const std::size_t count = norm.gain.shape.columns;
  const float* gain = norm.gain.row(0);
  const NormalizedRow normalized = normalize_row(in, count, epsilon);
  for_each_vector(count, [=](auto at) {
    at.store(d_gain, at(d_gain) + at(d) * normalized(at));
    at.store(d, at(d) * at(gain));
  });
  const float mean = mean_over(count, [=](auto at) { return at(d); });
  const float overlap = mean_over(count, [=](auto at) { return at(d) * normalized(at); });
  for_each_vector(count, [=](auto at) {
    at.store(d, normalized.inverse_deviation * (at(d) - mean - normalized(at) * overlap));
  });
}

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trellis {

void add_matrix(Matrix out, ConstMatrix in) {
  for (std::size_t row = 0; row < in.rows; ++row) {
    TRELLIS_DISPATCH(add_row(out.row(row), in.row(row), in.columns));
  }
}

void add_column_sums(float* sums, ConstMatrix in) {
  add_matrix({sums, in.rows, in.columns, 0}, in);
}

void gelu(Matrix out, ConstMatrix in) {
  for (std::size_t row = 0; row < in.rows; ++row) {
    TRELLIS_DISPATCH(gelu_row(out.row(row), in.row(row), in.columns));
  }
}

void gelu_backward(Matrix gradient, ConstMatrix in) {
  for (std::size_t row = 0; row < in.rows; ++row) {
    TRELLIS_DISPATCH(gelu_row_backward(gradient.row(row), in.row(row), in.columns));
  }
}

void softmax_rows(Matrix values, float scale) {
  for (std::size_t row = 0; row < values.rows; ++row) {
    TRELLIS_DISPATCH(softmax_row(values.row(row), values.columns, scale));
  }
}

void softmax_rows_backward(Matrix gradient, ConstMatrix result, float scale) {
  for (std::size_t row = 0; row < result.rows; ++row) {
    TRELLIS_DISPATCH(
        softmax_row_backward(gradient.row(row), result.row(row), result.columns, scale));
  }
}

void LayerNorm::forward(Matrix out, ConstMatrix in, float epsilon) const {
  for (std::size_t row = 0; row < in.rows; ++row) {
    TRELLIS_DISPATCH(norm_row(out.row(row), in.row(row), *this, epsilon));
  }
}

void LayerNorm::backward(Matrix gradient, ConstMatrix in, float epsilon, float* gain_gradient,
                         float* bias_gradient) const {
  add_column_sums(bias_gradient, gradient);
  for (std::size_t row = 0; row < in.rows; ++row) {
    TRELLIS_DISPATCH(
        norm_row_backward(gradient.row(row), in.row(row), *this, epsilon, gain_gradient));
  }
}

}  // namespace trellis
#endif
