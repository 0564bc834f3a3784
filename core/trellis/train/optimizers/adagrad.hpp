#pragma once

#include <trellis/train/optimizers/online_optimizer.hpp>

#include <cmath>

namespace trellis {

/// AdaGrad (Duchi, Hazan and Singer 2011) slows down the weights that have had large gradients, so
/// a rare feature learns quickly while a common one settles. For each token's term g:
///
///     squares += |g|^2
///     w -= rate g / sqrt(squares)
///
/// The paper keeps a sum of squares for each weight. One for each row of weights learns as well,
/// and halves the memory traffic.
class AdaGrad final : public OnlineOptimizer {
 public:
  AdaGrad(std::span<const Parameter> parameters, const Plan& plan, std::size_t steps_per_pass)
      : OnlineOptimizer(parameters, plan, steps_per_pass) {
    // From 0, a row's first step would be full-sized however small its gradient.
    for (const Parameter& each : parameters) {
      squares_.emplace_back(each.weights->name + ".squares",
                            std::vector(each.weights->shape.rows, 0.1F));
    }
  }

  void add(std::size_t parameter, std::span<const std::uint32_t> rows, const float* scales,
           const float* gradient) override {
    const Parameter& target = parameters_[parameter];
    const float square = simd::dot(gradient, gradient, target.weights->width());
    if (square == 0) return;
    charge_penalties(parameter, rows);
    float* squares = squares_[parameter].second.data();
    thread_local std::vector<float> steps;
    steps.resize(rows.size());
    if (scales == nullptr && target.magnitudes.empty()) {
      // Every input is 1. In a loop of their own, the roots are taken a vector at a time.
      for (std::size_t k = 0; k < rows.size(); ++k) steps[k] = squares[rows[k]] += square;
      for (const float rate = rate_; float& step : steps) step = -rate / std::sqrt(step);
    } else {
      for (std::size_t k = 0; k < rows.size(); ++k) {
        const float scale = scales == nullptr ? 1 : scales[k];
        const float input = scale / target.magnitude(rows[k]);
        squares[rows[k]] += input * input * square;
        steps[k] = -scale * rate_of(parameter, rows[k]);
      }
    }
    move_rows(parameter, rows, steps.data(), gradient);
  }

  void prefetch(std::size_t parameter, std::span<const std::uint32_t> rows) const override {
    const float* squares = squares_[parameter].second.data();
    for (const std::uint32_t row : rows) prefetch_line(squares + row);
  }

  void save(ArchiveWriter& archive) const override {
    OnlineOptimizer::save(archive);
    for (const auto& [name, sums] : squares_) archive.put_floats(name, sums);
  }

  void load(ArchiveReader& archive) override {
    OnlineOptimizer::load(archive);
    for (auto& [name, sums] : squares_) sums = archive.get_floats(name, sums.size());
  }

 private:
  float rate_of(std::size_t parameter, std::uint32_t row) const override {
    return OnlineOptimizer::rate_of(parameter, row) / std::sqrt(squares_[parameter].second[row]);
  }

  // For each parameter: its name in a checkpoint, and the sum for each row.
  std::vector<std::pair<std::string, std::vector<float>>> squares_;
};

}  // namespace trellis
