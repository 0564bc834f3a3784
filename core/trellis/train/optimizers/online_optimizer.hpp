#pragma once

#include <trellis/encoders/gradient_sink.hpp>
#include <trellis/encoders/plan.hpp>
#include <trellis/storage/archive.hpp>

#include <functional>
#include <memory>

namespace trellis {

/// What SGD, AdaGrad and Adam share: the learning rate's schedule, the penalties, and the average
/// of the weights. Each of them has a file of its own, which holds only its update rule. They see
/// only blocks, and a step costs only the rows that it touches.
class OnlineOptimizer : public GradientSink {
 public:
  /// The penalties are for the loss summed over a pass (an epoch), which has `steps_per_pass`.
  OnlineOptimizer(std::span<const Parameter> parameters, const Plan& plan,
                  std::size_t steps_per_pass);

  bool is_exact() const final { return false; }

  /// Call it when add() has had the whole gradient of a batch.
  virtual void end_step(ThreadPool& /*pool*/) { set_step(step_ + 1); }
  /// Charges every row the penalties that it owes.
  void end_pass();

  /// Calls `use` while the blocks hold the model's weights: their averages, if the plan says so.
  void with_final_weights(const std::function<void()>& use);

  /// The weights and all that the next step depends on.
  virtual void save(ArchiveWriter& archive) const;
  virtual void load(ArchiveReader& archive);

 protected:
  /// The learning rate of one row in this step.
  virtual float rate_of(std::size_t parameter, std::uint32_t row) const;
  /// Call it before a row's rate or its weights change.
  void charge_penalties(std::size_t parameter, std::span<const std::uint32_t> rows);
  /// Row rows[k] gains steps[k] * `direction`. It overwrites `steps`.
  void move_rows(std::size_t parameter, std::span<const std::uint32_t> rows, float* steps,
                 const float* direction);

  std::vector<Parameter> parameters_;
  std::vector<Block*> saved_blocks_;  ///< Those that go into a checkpoint.
  Plan plan_;
  std::uint32_t step_ = 0;  ///< The steps that are finished.
  float rate_ = 0;          ///< This step's learning rate.

 private:
  void set_step(std::uint32_t step);

  float steps_per_pass_;
  std::vector<std::vector<std::uint32_t>> charged_until_;  // A step for each row, under penalties.
  std::vector<Block> weighted_changes_;                    // For each parameter, under averaging.
  float past_weight_ = 0;  // What the finished steps weigh together in the average.
};

/// The optimizer that the plan names, for passes of `steps` steps.
std::unique_ptr<OnlineOptimizer> online_optimizer(std::span<const Parameter> parameters,
                                                  const Plan& plan, std::size_t steps);

}  // namespace trellis
