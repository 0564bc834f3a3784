// L-BFGS (Nocedal 1980) estimates the inverse Hessian from the last few steps s and the changes y
// that they made in the gradient, by the two-loop recursion, and backtracks along the direction
// until the value falls enough. Under L1 it is OWL-QN (Andrew and Gao 2007): the slope is the
// steepest one-sided one, and a weight that would change sign stops at 0.
//
// The vectors are millions of floats, so the cost is memory traffic. Each update is fused with the
// next dot product, chunk by chunk, and the chunks are fixed so that threads cannot change a sum.
#include <trellis/train/lbfgs.hpp>

#include <trellis/base/simd.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace trellis {
namespace {

constexpr std::size_t corrections_kept = 6;
constexpr int most_backtracks = 20;

}  // namespace

Lbfgs::Lbfgs(Floats start, float l1, float l2, ThreadPool& pool)
    : l1_(l1),
      l2_(l2),
      pool_(&pool),
      point_(start.size()),
      gradient_(start.size()),
      pseudo_gradient_(l1 > 0 ? start.size() : 0),
      direction_(start.size()),
      trial_(std::move(start)) {}

// Sums work(begin, count) over pieces small enough to stay in the cache, and to be summed in
// floats.
template <typename Work>
double Lbfgs::sum_over_chunks(const Work& work) {
  constexpr std::size_t piece = 1024;
  constexpr std::size_t chunk = 128 * piece;
  const std::size_t size = trial_.size();
  partial_sums_.resize((size + chunk - 1) / chunk);
  pool_->run(partial_sums_.size(), [&](std::size_t task, std::size_t /*thread*/) {
    double sum = 0;
    for (std::size_t begin = task * chunk; begin < std::min(size, (task + 1) * chunk);
         begin += piece) {
      sum += work(begin, std::min(piece, size - begin));
    }
    partial_sums_[task] = sum;
  });
  return std::accumulate(partial_sums_.begin(), partial_sums_.end(), 0.0);
}

double Lbfgs::dot(const Floats& a, const Floats& b) {
  return sum_over_chunks(
      [&](std::size_t at, std::size_t count) { return simd::dot(&a[at], &b[at], count); });
}

// direction = scale * (direction + factor * added); returns direction . other.
double Lbfgs::add_then_dot(float factor, const Floats& added, float scale, const Floats& other) {
  return sum_over_chunks([&](std::size_t at, std::size_t count) {
    simd::add_scaled(&direction_[at], &added[at], factor, count);
    if (scale != 1) simd::scale(&direction_[at], &direction_[at], scale, count);
    return simd::dot(&direction_[at], &other[at], count);
  });
}

double Lbfgs::add_penalties(Floats& gradient) {
  return sum_over_chunks([&](std::size_t at, std::size_t count) {
    simd::add_scaled(&gradient[at], &trial_[at], 2 * l2_, count);
    double size = 0;
    for (std::size_t index = at; l1_ > 0 && index < at + count; ++index) {
      size += std::abs(trial_[index]);
    }
    return l1_ * size + l2_ * simd::dot(&trial_[at], &trial_[at], count);
  });
}

void Lbfgs::remember_step(const Floats& gradient) {
  Correction newest;
  if (history_.size() == corrections_kept) {
    newest = std::move(history_.front());
    history_.pop_front();
  }
  newest.step.resize(trial_.size());
  newest.change.resize(trial_.size());
  newest.curvature = sum_over_chunks([&](std::size_t at, std::size_t count) {
    std::transform(&trial_[at], &trial_[at] + count, &point_[at], &newest.step[at], std::minus{});
    std::transform(&gradient[at], &gradient[at] + count, &gradient_[at], &newest.change[at],
                   std::minus{});
    return simd::dot(&newest.step[at], &newest.change[at], count);
  });
  // Partial labels make the loss non-convex, and such a step would spoil the estimate.
  if (!(newest.curvature > 0)) return;
  initial_scale_ = newest.curvature / dot(newest.change, newest.change);
  history_.push_back(std::move(newest));
}

void Lbfgs::find_pseudo_gradient() {
  sum_over_chunks([&](std::size_t at, std::size_t count) {
    for (std::size_t index = at; index < at + count; ++index) {
      const float slope = gradient_[index];
      const float penalty =
          point_[index] == 0 ? std::clamp(-slope, -l1_, l1_) : std::copysign(l1_, point_[index]);
      pseudo_gradient_[index] = slope + penalty;
    }
    return 0;
  });
}

void Lbfgs::find_direction() {
  if (l1_ > 0) find_pseudo_gradient();
  const Floats& first = history_.empty() ? direction_ : history_.back().step;
  double product = sum_over_chunks([&](std::size_t at, std::size_t count) {
    simd::scale(&direction_[at], &slope()[at], -1, count);
    return simd::dot(&direction_[at], &first[at], count);
  });
  step_length_ = history_.empty() && product > 0 ? 1 / std::sqrt(product) : 1;

  for (std::size_t index = history_.size(); index-- > 0;) {
    Correction& correction = history_[index];
    correction.alpha = product / correction.curvature;
    product = add_then_dot(static_cast<float>(-correction.alpha), correction.change,
                           index > 0 ? 1 : static_cast<float>(initial_scale_),
                           index > 0 ? history_[index - 1].step : correction.change);
  }
  for (std::size_t index = 0; index < history_.size(); ++index) {
    const Correction& correction = history_[index];
    product = add_then_dot(static_cast<float>(correction.alpha - product / correction.curvature),
                           correction.step, 1,
                           index + 1 < history_.size() ? history_[index + 1].change : direction_);
  }
}

void Lbfgs::move_trial() {
  const auto length = static_cast<float>(step_length_);
  expected_change_ = sum_over_chunks([&](std::size_t at, std::size_t count) {
    const float* slopes = slope().data();
    if (l1_ == 0) {
      std::copy_n(&point_[at], count, &trial_[at]);
      simd::add_scaled(&trial_[at], &direction_[at], length, count);
      return length * simd::dot(slopes + at, &direction_[at], count);
    }
    float change = 0;
    for (std::size_t index = at; index < at + count; ++index) {
      const bool is_downhill = direction_[index] * slopes[index] < 0;
      const float moved = point_[index] + (is_downhill ? length * direction_[index] : 0);
      trial_[index] = moved * point_[index] < 0 ? 0 : moved;
      change += slopes[index] * (trial_[index] - point_[index]);
    }
    return change;
  });
}

// The value has hardly moved in ten steps (which is CRFsuite's test), or the next promises nothing.
bool Lbfgs::has_converged() {
  constexpr std::size_t period = 10;
  constexpr double tolerance = 1e-5;
  if (values_.size() > period &&
      values_[values_.size() - 1 - period] - value() < tolerance * std::abs(value())) {
    return true;
  }
  return -expected_change_ <= tolerance * tolerance * std::max(1.0, std::abs(value()));
}

Lbfgs::Outcome Lbfgs::report(double loss, Floats& gradient) {
  constexpr double enough = 1e-4;  // Of the fall that the slope promises.
  const double trial_value = loss + add_penalties(gradient);
  const bool is_first = values_.empty();
  if (!is_first && !(trial_value <= value() + enough * expected_change_)) {
    if (++backtracks_ == most_backtracks) return Outcome::converged;  // Only rounding is left.
    step_length_ *= backtracks_ < 3 ? 0.5 : 0.1;
    move_trial();
    return Outcome::searching;
  }
  if (!is_first) remember_step(gradient);
  backtracks_ = 0;
  values_.push_back(trial_value);
  point_.swap(trial_);
  gradient_.swap(gradient);
  find_direction();
  move_trial();
  if (has_converged()) return Outcome::converged;
  return is_first ? Outcome::searching : Outcome::stepped;
}

}  // namespace trellis
