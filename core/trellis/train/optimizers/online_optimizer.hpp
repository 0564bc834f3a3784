#pragma once

#include <trellis/base/thread_pool.hpp>
#include <trellis/encoders/gradient_sink.hpp>
#include <trellis/storage/archive.hpp>
#include <trellis/train/plan.hpp>

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace trellis {

/// AdaGrad, Adam or plain stochastic gradient descent, with penalties and averaging. It sees only
/// blocks, and a step costs only the rows that it touches.
class OnlineOptimizer final : public GradientSink {
 public:
  /// The penalties are for the loss summed over a pass, which has `steps_per_pass` steps.
  OnlineOptimizer(std::span<const Parameter> parameters, const Plan& plan,
                  std::size_t steps_per_pass);

  void add(std::size_t parameter, std::span<const std::uint32_t> rows, const float* scales,
           const float* gradient) override;
  bool is_exact() const override { return false; }

  void end_step(ThreadPool& pool);
  /// Charges every row the penalties that it owes.
  void end_pass();

  /// Calls `use` while the blocks hold the model's weights: their averages, if the plan says so.
  void with_final_weights(const std::function<void()>& use);

  /// The weights and all that the next step depends on.
  void save(ArchiveWriter& archive) const;
  void load(ArchiveReader& archive);

 private:
  struct State {
    Parameter parameter;
    std::vector<float> squares;             // [rows]: AdaGrad's sum of squared gradients
    std::vector<std::uint32_t> settled;     // [rows]: the step up to which penalties are paid
    Block weighted_changes;                 // Each change times past_, for averaging.
    Block gradient;                         // Adam: the step's, summed
    Block mean;                             // Adam
    Block square;                           // Adam
    std::vector<std::uint32_t> is_touched;  // Adam: [rows]
    std::vector<std::uint32_t> touched;     // Adam: the first touched_count are rows
    std::unique_ptr<std::atomic<std::uint32_t>> touched_count =
        std::make_unique<std::atomic<std::uint32_t>>(0);
  };

  float rate_of(const State& state, std::uint32_t row) const;
  void find_steps(State& state, std::span<const std::uint32_t> rows, const float* scales,
                  float square, float* steps);
  void add_at_once(State& state, std::span<const std::uint32_t> rows, const float* scales,
                   const float* gradient);
  float clipping_factor(ThreadPool& pool) const;
  void apply_adam(State& state, std::span<const std::uint32_t> rows, float factor);
  void charge_penalties(State& state, std::uint32_t row);
  void set_step(std::uint32_t step);
  bool has_penalties() const { return plan_.l1 > 0 || plan_.l2 > 0; }

  Plan plan_;
  float penalty_share_;
  float all_steps_;
  float rate_ = 0;  // This step's.
  std::vector<State> states_;
  std::uint32_t step_ = 0;  // Steps finished.
  float past_ = 0;          // What they weigh together in the average.
};

}  // namespace trellis
