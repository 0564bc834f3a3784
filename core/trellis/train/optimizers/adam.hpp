#pragma once

#include <trellis/train/optimizers/online_optimizer.hpp>

#include <atomic>
#include <cmath>
#include <deque>
#include <utility>

namespace trellis {

/// Adam (Kingma and Ba 2015) keeps running averages of each weight's gradient and of its square:
/// the first and second moments. With g as the whole gradient of step t:
///
///     m = beta1 m + (1 - beta1) g
///     v = beta2 v + (1 - beta2) g^2
///     w -= rate sqrt(1 - beta2^t) / (1 - beta1^t) m / (sqrt(v) + epsilon)
///
/// The factor with t corrects the bias that comes of starting m and v at 0. This is the sparse, or
/// "lazy", Adam: a row that has no gradient in a step keeps its moments and its weights.
class Adam final : public OnlineOptimizer {
 public:
  Adam(std::span<const Parameter> parameters, const Plan& plan, std::size_t steps_per_pass)
      : OnlineOptimizer(parameters, plan, steps_per_pass) {
    for (const Parameter& parameter : parameters) {
      State& state = states_.emplace_back(*parameter.weights);
      saved_blocks_.insert(saved_blocks_.end(), {&state.m, &state.v});
    }
  }

  /// Only sums the gradient. The weights move in end_step().
  void add(std::size_t parameter, std::span<const std::uint32_t> rows, const float* scales,
           const float* gradient) override {
    State& state = states_[parameter];
    simd::add_to_rows(state.gradient.row(0), state.gradient.width(), rows, scales, gradient);
    for (const std::uint32_t row : rows) {
      if (std::exchange(state.is_touched[row], 1) == 0) state.touched[state.touched_count++] = row;
    }
  }

  void end_step(ThreadPool& pool) override {
    const float clipping = plan_.clip > 0 ? clipping_factor(pool) : 1;
    for (std::size_t parameter = 0; parameter < states_.size(); ++parameter) {
      State& state = states_[parameter];
      pool.share(state.touched_count.exchange(0), [&](std::size_t begin, std::size_t end) {
        update(parameter, std::span(state.touched).subspan(begin, end - begin), clipping);
      });
    }
    OnlineOptimizer::end_step(pool);
  }

 private:
  static constexpr float beta1 = 0.9F;
  static constexpr float beta2 = 0.999F;

  struct State {
    explicit State(const Block& weights)
        : gradient(weights.name + ".gradient", weights.shape),
          m(weights.name + ".mean", weights.shape),
          v(weights.name + ".square", weights.shape) {}

    Block gradient, m, v;
    // The first `touched_count` of `touched` are the rows that have a gradient in this step.
    std::vector<std::uint32_t> touched = std::vector<std::uint32_t>(m.shape.rows);
    std::vector<std::uint32_t> is_touched = touched;
    std::atomic<std::uint32_t> touched_count = 0;
  };

  void update(std::size_t parameter, std::span<const std::uint32_t> rows, float clipping) {
    State& state = states_[parameter];
    const std::size_t width = state.gradient.width();
    const auto t = static_cast<float>(step_ + 1);
    const float factor = parameters_[parameter].is_pretrained ? 1 : plan_.new_weight_rate_factor;
    const float rate =
        factor * rate_ * std::sqrt(1 - std::pow(beta2, t)) / (1 - std::pow(beta1, t));
    charge_penalties(parameter, rows);
    for (const std::uint32_t row : rows) {
      float* g = state.gradient.row(row);
      if (clipping < 1) simd::scale(g, g, clipping, width);
      // Updates m and v, and leaves m / (sqrt(v) + epsilon) in place of g.
      simd::adam_direction(g, state.m.row(row), state.v.row(row), beta1, beta2, width);
      float step = -rate / parameters_[parameter].magnitude(row);
      move_rows(parameter, {&row, 1}, &step, g);
      std::fill_n(g, width, 0.0F);
      state.is_touched[row] = 0;
    }
  }

  // Gradient clipping (Pascanu, Mikolov and Bengio 2013): what shrinks the gradient's norm to the
  // limit. Threads list the rows in any order, so the squares are summed as integers, exactly.
  float clipping_factor(ThreadPool& pool) const {
    constexpr float unit = 0x1p-20F;
    constexpr float greatest_square = 1e9F;
    std::atomic<std::uint64_t> units = 0;
    for (const State& state : states_) {
      pool.share(state.touched_count, [&](std::size_t begin, std::size_t end) {
        std::uint64_t sum = 0;
        for (const std::uint32_t row : std::span(state.touched).subspan(begin, end - begin)) {
          const float* g = state.gradient.row(row);
          const float square = simd::dot(g, g, state.gradient.width());
          sum += static_cast<std::uint64_t>(std::min(greatest_square, square) / unit);
        }
        units += sum;
      });
    }
    const float limit = plan_.clip * static_cast<float>(plan_.batch);
    return limit / std::max(limit, std::sqrt(static_cast<float>(units.load()) * unit));
  }

  std::deque<State> states_;  // For each parameter.
};

}  // namespace trellis
