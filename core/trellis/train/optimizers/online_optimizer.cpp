// Penalties and averaging both concern every weight at every step. Both are done lazily here, so
// that a step costs only the rows that its sentences touch.
//
// A penalty is a proximal step (Duchi and Singer 2009), which under L1 makes weights exactly 0.
// With r as the row's learning rate, times the share of a pass since it was last charged:
//
//     w = sign(w) max(0, |w| - r l1) / (1 + 2 r l2)
//
// The average of the weights over T steps (Collins 2002) is the last weights, less each change
// times the share of the steps that came before it:
//
//     average = w - (sum over t of t change[t]) / T
//
// A neural network's early steps are far from its last, so it counts the late ones for more: t and
// T are raised to the power 1 + recency (Shamir and Zhang 2013).
#include <trellis/train/optimizers/online_optimizer.hpp>

#include <trellis/train/optimizers/adagrad.hpp>
#include <trellis/train/optimizers/adam.hpp>
#include <trellis/train/optimizers/sgd.hpp>

#include <algorithm>
#include <utility>

namespace trellis {

OnlineOptimizer::OnlineOptimizer(std::span<const Parameter> parameters, const Plan& plan,
                                 std::size_t steps_per_pass)
    : parameters_(parameters.begin(), parameters.end()),
      plan_(plan),
      steps_per_pass_(static_cast<float>(steps_per_pass)) {
  set_step(0);
  for (const Parameter& parameter : parameters) {
    const Block& weights = *parameter.weights;
    charged_until_.emplace_back(plan.l1 > 0 || plan.l2 > 0 ? weights.shape.rows : 0);
    saved_blocks_.push_back(parameter.weights);
    if (plan.averages) weighted_changes_.emplace_back(weights.name + ".changes", weights.shape);
  }
  for (Block& changes : weighted_changes_) saved_blocks_.push_back(&changes);
}

void OnlineOptimizer::set_step(std::uint32_t step) {
  constexpr float warm_up = 0.1F;   // The share of all steps over which a linear schedule rises.
  constexpr float unit = 0x1p-14F;  // It keeps the power within a float's range.
  step_ = step;
  const auto t = static_cast<float>(step);
  const float done = (t + 0.5F) / (steps_per_pass_ * static_cast<float>(plan_.epochs));
  const float linear = std::max(0.0F, std::min(done / warm_up, (1 - done) / (1 - warm_up)));
  rate_ = plan_.rate * (plan_.schedule == Schedule::linear ? linear : 1);
  past_weight_ = t;
  for (int power = 0; power < plan_.recency; ++power) past_weight_ *= t * unit;
}

// To divide an input by m is to divide both its gradient and its weight's effect by m.
float OnlineOptimizer::rate_of(std::size_t parameter, std::uint32_t row) const {
  const float magnitude = parameters_[parameter].magnitude(row);
  return rate_ / (magnitude * magnitude);
}

void OnlineOptimizer::charge_penalties(std::size_t parameter, std::span<const std::uint32_t> rows) {
  if (charged_until_[parameter].empty()) return;
  Block& weights = *parameters_[parameter].weights;
  for (const std::uint32_t row : rows) {
    const std::uint32_t steps = step_ - std::exchange(charged_until_[parameter][row], step_);
    if (steps == 0) continue;
    const float r = rate_of(parameter, row) * static_cast<float>(steps) * (1 / steps_per_pass_);
    float* values = weights.row(row);
    float* changes = plan_.averages ? weighted_changes_[parameter].row(row) : nullptr;
    if (plan_.averages) simd::add_scaled(changes, values, -past_weight_, weights.width());
    simd::shrink(values, r * plan_.l1, 1 / (1 + 2 * r * plan_.l2), weights.width());
    if (plan_.averages) simd::add_scaled(changes, values, past_weight_, weights.width());
  }
}

void OnlineOptimizer::move_rows(std::size_t parameter, std::span<const std::uint32_t> rows,
                                float* steps, const float* direction) {
  Block& weights = *parameters_[parameter].weights;
  simd::add_to_rows(weights.row(0), weights.width(), rows, steps, direction);
  if (!plan_.averages) return;
  for (float& step : std::span(steps, rows.size())) step *= past_weight_;
  simd::add_to_rows(weighted_changes_[parameter].row(0), weights.width(), rows, steps, direction);
}

void OnlineOptimizer::end_pass() {
  for (std::size_t parameter = 0; parameter < parameters_.size(); ++parameter) {
    for (std::uint32_t row = 0; row < charged_until_[parameter].size(); ++row) {
      charge_penalties(parameter, {&row, 1});
    }
  }
}

void OnlineOptimizer::with_final_weights(const std::function<void()>& use) {
  if (!plan_.averages || step_ == 0) return use();
  std::vector<Floats> last;
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    Floats& values = parameters_[index].weights->values;
    last.push_back(values);
    simd::add_scaled(values.data(), weighted_changes_[index].row(0), -1 / past_weight_,
                     values.size());
  }
  use();
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    parameters_[index].weights->values.swap(last[index]);
  }
}

void OnlineOptimizer::save(ArchiveWriter& archive) const {
  archive.put_integers("step", {&step_, 1});
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    archive.put_integers(parameters_[index].weights->name + ".settled", charged_until_[index]);
  }
  for (const Block* block : saved_blocks_) archive.put_block(*block);
}

void OnlineOptimizer::load(ArchiveReader& archive) {
  set_step(archive.get_integers("step", 1, UINT32_MAX)[0]);
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    charged_until_[index] = archive.get_integers(parameters_[index].weights->name + ".settled",
                                                 charged_until_[index].size(), step_ + 1);
  }
  for (Block* block : saved_blocks_) {
    if (!block->values.empty()) *block = archive.get_block(block->name, block->shape);
    if (block->is_quantized()) throw Error("its weights are not floats");
  }
}

std::unique_ptr<OnlineOptimizer> online_optimizer(std::span<const Parameter> parameters,
                                                  const Plan& plan, std::size_t steps) {
  using enum OptimizerKind;
  if (plan.optimizer == adagrad) return std::make_unique<AdaGrad>(parameters, plan, steps);
  if (plan.optimizer == adam) return std::make_unique<Adam>(parameters, plan, steps);
  return std::make_unique<Sgd>(parameters, plan, steps);
}

}  // namespace trellis
