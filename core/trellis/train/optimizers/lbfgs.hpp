#pragma once

#include <trellis/base/aligned.hpp>
#include <trellis/base/thread_pool.hpp>

#include <array>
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
  static constexpr std::size_t corrections_kept = 6;

  // A past step s and the change y that it made in the gradient.
  struct Correction {
    AlignedVector<std::uint32_t> pairs;
    double step_slope = 0;    // s . slope
    double change_slope = 0;  // y . slope
    // With y of each correction from this one on, by their distance from it.
    std::vector<double> step_changes;    // s . y
    std::vector<double> change_changes;  // y . y
    double step_factor = 0;              // Of s in the direction.
    double change_factor = 0;
  };
  using Sums = std::array<double, 4 * corrections_kept + 1>;

  template <typename Work>
  Sums sum_over_pieces(const Work& work);
  const Floats& slope() const { return l1_ > 0 ? pseudo_gradient_ : gradient_; }
  double penalty_of_trial(std::size_t at, std::size_t count) const;

  void begin_correction();
  void accept_piece(Floats& gradient, std::size_t at, std::size_t count);
  void accept_trial(Floats& gradient);
  void find_direction();
  void move_trial();
  bool has_converged();

  float l1_;
  float l2_;
  ThreadPool* pool_;
  Floats point_;
  Floats gradient_;
  Floats pseudo_gradient_;
  Floats trial_;
  std::deque<Correction> history_;  // Oldest first.
  double slope_square_ = 0;
  double slope_factor_ = -1;  // Of the slope in the direction.
  double penalty_ = 0;        // At the trial.
  double step_length_ = 1;
  double expected_change_ = 0;  // slope . (trial - point)
  int backtracks_ = 0;
  std::vector<double> values_;  // At each point so far.
  std::vector<Sums> partial_sums_;
};

}  // namespace trellis
