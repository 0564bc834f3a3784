#pragma once

#include <trellis/api/crfsuite/solver.hpp>
#include <trellis/train/learners/online_loop.hpp>

#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace trellis::crfsuite {

/// Weights that start at 0, and the online loop that moves them, one sequence to a step.
class OnlineRun {
 public:
  /// Gives a sequence's gradient to the sink, and returns its loss.
  using Learn = std::function<double(const PlacedSequence&, GradientSink&)>;

  /// An epoch takes `count` sequences, spread evenly over the problem's.
  OnlineRun(const Problem& problem, const Plan& plan, std::size_t count);
  OnlineRun(const OnlineRun&) = delete;
  OnlineRun& operator=(const OnlineRun&) = delete;

  /// Does a little more. If that ends an epoch, returns its summed loss.
  std::optional<double> advance(const Learn& learn);
  int epochs() const { return epochs_; }

  const Floats& weights() const { return weights_.values; }
  /// The same or, if the plan says so, their averages over all steps.
  void with_final_weights(const std::function<void(std::span<const float>)>& use);

 private:
  const Problem* problem_;
  std::size_t count_;
  Block weights_;
  Parameter parameter_;
  ThreadPool pool_{1};
  OnlineLoop loop_;
  int epochs_ = 0;
};

/// The plan under which a sink just subtracts what it is given.
inline Plan plain_steps(bool averages) {
  return {.optimizer = OptimizerKind::sgd, .rate = 1, .averages = averages};
}

/// One sequence's gradient, with respect to the features. It has only the rows that are touched.
class SequenceGradient {
 public:
  explicit SequenceGradient(const FeatureLayout& layout);

  /// Passes back the gradient of the sequence's scores.
  void collect(const PlacedSequence& sequence, const Lattice& gradient);

  std::span<const std::uint32_t> rows() const { return rows_; }
  /// Those rows, end to end.
  std::span<float> values() { return values_; }
  double squared_norm() const { return simd::dot(values_.data(), values_.data(), values_.size()); }

  /// Gives the sink `scale` times the values.
  void give(GradientSink& sink, float scale) const;

 private:
  const FeatureLayout* layout_;
  Floats sum_;  // Zeros, except during collect().
  std::vector<bool> is_listed_;
  std::vector<std::uint32_t> rows_;
  Floats values_;
};

}  // namespace trellis::crfsuite
