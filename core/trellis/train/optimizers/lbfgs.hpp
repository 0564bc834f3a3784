#pragma once

#include <trellis/base/thread_pool.hpp>
#include <trellis/train/optimizers/lbfgs_history.hpp>
#include <trellis/train/optimizers/line_search.hpp>

#include <span>

namespace trellis {

/// Whether the last of `values` is less than `delta` times itself below the one `period` before it.
/// A period of 0 stands for never.
bool has_levelled_off(std::span<const double> values, std::size_t period, double delta);

/// Minimises loss(x) + l2 |x|^2 + l1 |x|_1 by L-BFGS. The caller evaluates the loss, so that it can
/// stop or draw between evaluations: evaluate at trial(), and report().
class Lbfgs {
 public:
  struct Settings {
    float l1 = 0;
    float l2 = 0;
    std::size_t memory = 6;  ///< The steps that it remembers.
    /// Under L1 there are no derivatives to be had, so it must be Armijo's.
    LineSearch::Kind line_search = LineSearch::Kind::armijo;
    int most_trials = 20;  ///< If a line search fails so often, only rounding is left to gain.
    /// It has converged once the values have levelled off, or |gradient| <= epsilon max(1, |x|).
    std::size_t period = 10;
    double delta = 1e-5;
    double epsilon = 0;
  };

  enum class Outcome : std::uint8_t {
    searching,  ///< The trial would not do, or was the first; there is a new one.
    stepped,    ///< point() has moved; there is a new trial.
    converged   ///< point() is the answer.
  };

  /// The step that led to point().
  struct Step {
    int number = 0;  ///< From 1.
    int trials = 0;
    double length = 0;
    double gradient_norm = 0;  ///< At point(), with the penalties.
  };

  /// The size of `start` is a multiple of simd::lanes.
  Lbfgs(Floats start, const Settings& settings, ThreadPool& pool);

  Floats& trial() { return trial_; }
  /// `gradient` is the loss's at trial(). It is swapped for a vector of the same size.
  Outcome report(double loss, Floats& gradient);

  /// The best point so far, and its value with the penalties.
  Floats& point() { return values_.empty() ? trial_ : point_; }
  double value() const { return values_.empty() ? 0 : values_.back(); }
  const Step& last_step() const { return last_step_; }

 private:
  bool line_search_accepts(double& trial_value, const Floats& gradient);
  void accept_trial(Floats& gradient);
  void move_trial();
  bool has_converged(double point_norm) const;

  Settings settings_;
  ThreadPool* pool_;
  Floats point_;
  Floats gradient_;         // At the point, of the loss and the L2 penalty.
  Floats pseudo_gradient_;  // Under L1, it takes the gradient's place in finding a direction.
  Floats trial_;
  LbfgsHistory history_;
  LbfgsHistory::Combination direction_;
  LineSearch search_;
  double trial_l1_norm_ = 0;
  double trial_squared_norm_ = 0;
  double expected_change_ = 0;  // gradient . (trial - point)
  std::vector<double> values_;  // At each point so far.
  Step last_step_;
  double least_gradient_norm_ = 0;
  int idle_trials_ = 0;  // Those since that which promised next to nothing.
};

}  // namespace trellis
