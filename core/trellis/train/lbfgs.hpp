#pragma once

#include <trellis/base/aligned.hpp>
#include <trellis/base/thread_pool.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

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
  struct Correction {
    Floats step;    // s: the change in the point
    Floats change;  // y: the change in the gradient
    double curvature = 0;
    double alpha = 0;
  };

  template <typename Work>
  double sum_over_chunks(const Work& work);
  double dot(const Floats& a, const Floats& b);
  double add_then_dot(float factor, const Floats& added, float scale, const Floats& other);
  const Floats& slope() const { return l1_ > 0 ? pseudo_gradient_ : gradient_; }

  double add_penalties(Floats& gradient);
  void remember_step(const Floats& gradient);
  void find_pseudo_gradient();
  void find_direction();
  void move_trial();
  bool has_converged();

  float l1_;
  float l2_;
  ThreadPool* pool_;
  Floats point_;
  Floats gradient_;
  Floats pseudo_gradient_;
  Floats direction_;
  Floats trial_;
  std::deque<Correction> history_;  // Oldest first.
  double initial_scale_ = 1;
  double step_length_ = 1;
  double expected_change_ = 0;  // slope . (trial - point)
  int backtracks_ = 0;
  std::vector<double> values_;  // At each point so far.
  std::vector<double> partial_sums_;
};

}  // namespace trellis
