// Newton's method moves along -H g, where g is the gradient and H is the inverse of the Hessian.
// With millions of weights H cannot be stored. L-BFGS (Nocedal 1980) estimates H g from the last
// few steps s and the changes y that they made in the gradient. Each iteration is:
//
//     direction = -H g                       by the two-loop recursion
//     trial = point + step_length direction  shortened until the value falls enough (line search)
//     remember s = trial - point and y = g(trial) - g(point), and move to the trial
//
// An L1 penalty has no gradient at 0. OWL-QN (Andrew and Gao 2007) makes two changes for it: a
// pseudo-gradient stands in for g, and no weight may change its sign in one step.
#include <trellis/train/optimizers/lbfgs.hpp>

#include <trellis/base/eigen.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

// The two-loop recursion, with the usual names. It starts from -g, so it returns -H g.
LbfgsHistory::Combination two_loop_recursion(const LbfgsHistory& history) {
  LbfgsHistory::Combination q{.g = -1};
  if (history.size() == 0) return q;
  LbfgsHistory::Factors alpha{};
  for (std::size_t i = history.size(); i-- > 0;) {
    alpha[i] = history.s_dot(i, q) / history.s_dot_y(i, i);
    q.y[i] -= alpha[i];  // q -= alpha_i y_i
  }
  const std::size_t newest = history.size() - 1;
  const double gamma = history.s_dot_y(newest, newest) / history.y_dot_y(newest, newest);
  LbfgsHistory::Combination r{.g = gamma * q.g};  // r = gamma q
  for (std::size_t i = 0; i < history.size(); ++i) r.y[i] = gamma * q.y[i];
  for (std::size_t i = 0; i < history.size(); ++i) {
    const double beta = history.y_dot(i, r) / history.s_dot_y(i, i);
    r.s[i] += alpha[i] - beta;  // r += (alpha_i - beta) s_i
  }
  return r;
}

// At a weight of 0, it is the one-sided derivative that leads downhill, or 0 if neither does.
float pseudo_gradient(float weight, float gradient, float l1) {
  return gradient + (weight == 0 ? std::clamp(-gradient, -l1, l1) : std::copysign(l1, weight));
}

// OWL-QN's projections: a weight moves only downhill, and stops at 0 in place of crossing it.
float within_orthant(float step, float weight, float gradient) {
  const float downhill = step * gradient < 0 ? step : 0;
  return (weight + downhill) * weight < 0 ? -weight : downhill;
}

// A range of a vector that is small enough to stay in the cache, and to be summed in floats.
constexpr std::size_t slice_size = 4096;
using Slice = Eigen::Matrix<float, Eigen::Dynamic, 1, 0, slice_size>;

auto slice_of(auto& vector, std::size_t first, std::size_t count) {
  return Slice::Map(&vector[first], static_cast<Eigen::Index>(count));
}

// Calls work(first, count, sums) for each slice. The tasks are fixed, so threads change no sum.
LbfgsHistory::Sums sum_over_slices(std::size_t size, ThreadPool& pool, const auto& work) {
  constexpr std::size_t task_size = 32 * slice_size;
  std::vector<LbfgsHistory::Sums> parts((size + task_size - 1) / task_size);
  pool.run(parts.size(), [&](std::size_t task, std::size_t /*thread*/) {
    const std::size_t end = std::min(size, (task + 1) * task_size);
    for (std::size_t first = task * task_size; first < end; first += slice_size) {
      work(first, std::min(slice_size, end - first), parts[task]);
    }
  });
  LbfgsHistory::Sums total{};
  for (const auto& part : parts) std::ranges::transform(total, part, total.begin(), std::plus{});
  return total;
}

}  // namespace

Lbfgs::Lbfgs(Floats start, float l1, float l2, ThreadPool& pool)
    : l1_(l1),
      l2_(l2),
      pool_(&pool),
      point_(start.size()),
      gradient_(start.size()),
      pseudo_gradient_(l1 > 0 ? start.size() : 0),
      trial_(std::move(start)) {
  penalty_ = sum_over_slices(trial_.size(), pool, [this](auto first, auto count, auto& sums) {
    sums[0] += penalty_at_trial(first, count);
  })[0];
}

// One turn of a backtracking line search. A trial is accepted under Armijo's condition: the value
// has fallen by at least a small share of what the gradient promised.
Lbfgs::Outcome Lbfgs::report(double loss, Floats& gradient) {
  constexpr double armijo_share = 1e-4;
  constexpr int most_backtracks = 20;
  const double trial_value = loss + penalty_;
  const bool is_first = values_.empty();
  if (!is_first && !(trial_value <= value() + armijo_share * expected_change_)) {
    if (++backtracks_ == most_backtracks) return Outcome::converged;  // Only rounding is left.
    step_length_ *= backtracks_ < 3 ? 0.5 : 0.1;
    move_trial();
    return Outcome::searching;
  }
  accept_trial(gradient);
  values_.push_back(trial_value);
  backtracks_ = 0;
  direction_ = two_loop_recursion(history_);
  move_trial();
  if (has_converged()) return Outcome::converged;
  return is_first ? Outcome::searching : Outcome::stepped;
}

// The trial becomes the point, and the history gains the step that led there.
void Lbfgs::accept_trial(Floats& gradient) {
  const bool has_stepped = !values_.empty();
  if (has_stepped) history_.begin_pair(trial_.size());
  const auto s = [&](std::size_t k) { return trial_[k] - point_[k]; };
  const auto y = [&](std::size_t k) { return gradient[k] - gradient_[k]; };
  const Floats& g = l1_ > 0 ? pseudo_gradient_ : gradient;
  const auto sums = sum_over_slices(g.size(), *pool_, [&](auto first, auto count, auto& part) {
    slice_of(gradient, first, count) += 2 * l2_ * slice_of(trial_, first, count);
    for (std::size_t k = first; l1_ > 0 && k < first + count; ++k) {
      pseudo_gradient_[k] = pseudo_gradient(trial_[k], gradient[k], l1_);
    }
    part.back() += slice_of(g, first, count).squaredNorm();
    if (has_stepped) history_.set_pair(first, count, s, y);
    if (has_stepped) history_.add_products(first, count, g.data(), part);
  });
  if (has_stepped) history_.end_pair(sums);
  point_.swap(trial_);
  gradient_.swap(gradient);
  // With no history the direction is -g, whose size means nothing, so the step has a length of 1.
  step_length_ = history_.size() == 0 && sums.back() > 0 ? 1 / std::sqrt(sums.back()) : 1;
}

// trial = point + step_length direction
void Lbfgs::move_trial() {
  const Floats& g = l1_ > 0 ? pseudo_gradient_ : gradient_;
  const auto sums = sum_over_slices(g.size(), *pool_, [&](auto first, auto count, auto& part) {
    Slice step(count);
    history_.add_up(first, count, g.data(), direction_, step_length_, step.data());
    for (std::size_t k = 0; l1_ > 0 && k < count; ++k) {
      step.data()[k] = within_orthant(step.data()[k], point_[first + k], g[first + k]);
    }
    slice_of(trial_, first, count) = slice_of(point_, first, count) + step;
    part[0] += step.dot(slice_of(g, first, count));
    part[1] += penalty_at_trial(first, count);
  });
  expected_change_ = sums[0];
  penalty_ = sums[1];
}

double Lbfgs::penalty_at_trial(std::size_t first, std::size_t count) const {
  const auto trial = slice_of(trial_, first, count);
  return l1_ * trial.lpNorm<1>() + l2_ * trial.squaredNorm();
}

// The value has hardly moved in ten steps (which is CRFsuite's test), or the next promises nothing.
bool Lbfgs::has_converged() const {
  constexpr std::size_t period = 10;
  constexpr double tolerance = 1e-5;
  return (values_.size() > period &&
          values_[values_.size() - 1 - period] - value() < tolerance * std::abs(value())) ||
         -expected_change_ <= tolerance * tolerance * std::max(1.0, std::abs(value()));
}

}  // namespace trellis
