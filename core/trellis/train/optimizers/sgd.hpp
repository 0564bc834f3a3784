#pragma once

#include <trellis/train/optimizers/online_optimizer.hpp>

namespace trellis {

/// Stochastic gradient descent (Robbins and Monro 1951). Each token's term g of the gradient moves
/// its rows as soon as it comes:
///
///     w -= rate g
///
/// With a rate of 1 and a hinge loss with no margin, this is the perceptron's update.
class Sgd final : public OnlineOptimizer {
 public:
  using OnlineOptimizer::OnlineOptimizer;

  void add(std::size_t parameter, std::span<const std::uint32_t> rows, const float* scales,
           const float* gradient) override {
    if (simd::dot(gradient, gradient, parameters_[parameter].weights->width()) == 0) return;
    charge_penalties(parameter, rows);
    thread_local std::vector<float> steps;
    steps.resize(rows.size());
    for (std::size_t k = 0; k < rows.size(); ++k) {
      steps[k] = -(scales == nullptr ? 1 : scales[k]) * rate_of(parameter, rows[k]);
    }
    move_rows(parameter, rows, steps.data(), gradient);
  }
};

}  // namespace trellis
