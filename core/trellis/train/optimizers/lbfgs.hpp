#pragma once

#include <trellis/base/thread_pool.hpp>
#include <trellis/train/optimizers/lbfgs_history.hpp>

namespace trellis {

/// Minimises loss(x) + l2 |x|^2 + l1 |x|_1 by L-BFGS. The caller evaluates the loss, so that it can
/// stop or draw between evaluations: evaluate at trial(), and report().
class Lbfgs {
 public:
  enum class Outcome : std::uint8_t {
    searching,  ///< The trial was too long a step, or the first; there is a new one.
    stepped,    ///< point() has moved; there is a new trial.
    converged   ///< point() is the answer.
  };

  /// The size of `start` is a multiple of simd::lanes.
  Lbfgs(Floats start, float l1, float l2, ThreadPool& pool);

  Floats& trial() { return trial_; }
  /// `gradient` is the loss's at trial(). It is swapped for a vector of the same size.
  Outcome report(double loss, Floats& gradient);

  /// The best point so far, and its value with the penalties.
  Floats& point() { return values_.empty() ? trial_ : point_; }
  double value() const { return values_.empty() ? 0 : values_.back(); }

 private:
  void accept_trial(Floats& gradient);
  void move_trial();
  bool has_converged() const;
  double penalty_at_trial(std::size_t first, std::size_t count) const;

  float l1_;
  float l2_;
  ThreadPool* pool_;
  Floats point_;
  Floats gradient_;         // At the point, of the loss and the L2 penalty.
  Floats pseudo_gradient_;  // Under L1, it takes the gradient's place in finding a direction.
  Floats trial_;
  LbfgsHistory history_;
  LbfgsHistory::Combination direction_;
  double step_length_ = 1;
  int backtracks_ = 0;
  double penalty_ = 0;          // At the trial.
  double expected_change_ = 0;  // gradient . (trial - point)
  std::vector<double> values_;  // At each point so far.
};

}  // namespace trellis
