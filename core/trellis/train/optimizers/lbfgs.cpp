// Newton's method moves along -H g, where g is the gradient and H is the inverse of the Hessian.
// With millions of weights H cannot be stored. L-BFGS (Nocedal 1980) estimates H g from the last
// few steps s and the changes y that they made in the gradient. Each iteration is:
//
//     direction = -H g                  by the two-loop recursion
//     trial = point + length direction  with other lengths, until one will do (the line search)
//     remember s = trial - point and y = g(trial) - g(point), and move to the trial
//
// An L1 penalty has no gradient at 0. OWL-QN (Andrew and Gao 2007) makes two changes for it: a
// pseudo-gradient stands in for g, and no weight may change its sign in one step.
#include <trellis/train/optimizers/lbfgs.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

// The two-loop recursion, with the usual names. It starts from -g, so it returns -H g.
LbfgsHistory::Combination two_loop_recursion(const LbfgsHistory& history) {
  LbfgsHistory::Combination q = history.gradient_times(-1);
  if (history.size() == 0) return q;
  LbfgsHistory::Factors alpha(history.size());
  for (std::size_t i = history.size(); i-- > 0;) {
    alpha[i] = history.s_dot(i, q) / history.s_dot_y(i, i);
    q.y[i] -= alpha[i];  // q -= alpha_i y_i
  }
  const std::size_t newest = history.size() - 1;
  const double gamma = history.s_dot_y(newest, newest) / history.y_dot_y(newest, newest);
  LbfgsHistory::Combination r = history.gradient_times(gamma * q.g);  // r = gamma q
  for (std::size_t i = 0; i < history.size(); ++i) r.y[i] = gamma * q.y[i];
  for (std::size_t i = 0; i < history.size(); ++i) {
    const double beta = history.y_dot(i, r) / history.s_dot_y(i, i);
    r.s[i] += alpha[i] - beta;  // r += (alpha_i - beta) s_i
  }
  return r;
}

// A range of a vector that is small enough to stay in the cache, and to be summed in floats.
constexpr std::size_t slice_size = 4096;

// Calls work(first, count, sums) for each slice. The tasks are fixed, so threads change no sum.
std::vector<double> sum_over_slices(std::size_t size, std::size_t sum_count, ThreadPool& pool,
                                    const auto& work) {
  constexpr std::size_t task_size = 32 * slice_size;
  std::vector<double> total(sum_count);
  std::vector<std::vector<double>> parts((size + task_size - 1) / task_size, total);
  pool.run(parts.size(), [&](std::size_t task, std::size_t /*thread*/) {
    const std::size_t end = std::min(size, (task + 1) * task_size);
    for (std::size_t first = task * task_size; first < end; first += slice_size) {
      work(first, std::min(slice_size, end - first), parts[task]);
    }
  });
  for (const auto& part : parts) std::ranges::transform(total, part, total.begin(), std::plus{});
  return total;
}

}  // namespace

bool has_levelled_off(std::span<const double> values, std::size_t period, double delta) {
  return period > 0 && values.size() > period &&
         values[values.size() - 1 - period] - values.back() < delta * std::abs(values.back());
}

Lbfgs::Lbfgs(Floats start, const Settings& settings, ThreadPool& pool)
    : settings_(settings),
      pool_(&pool),
      point_(start.size()),
      gradient_(start.size()),
      pseudo_gradient_(settings.l1 > 0 ? start.size() : 0),
      trial_(std::move(start)),
      history_(settings.memory),
      search_(settings.line_search, 0) {
  for (const double weight : trial_) {
    trial_l1_norm_ += std::abs(weight);
    trial_squared_norm_ += weight * weight;
  }
}

Lbfgs::Outcome Lbfgs::report(double loss, Floats& gradient) {
  double trial_value = loss + settings_.l1 * trial_l1_norm_ + settings_.l2 * trial_squared_norm_;
  const bool is_first = values_.empty();
  if (!is_first && !line_search_accepts(trial_value, gradient)) {
    if (search_.trials() >= settings_.most_trials) return Outcome::converged;
    move_trial();
    return Outcome::searching;
  }
  accept_trial(gradient);
  values_.push_back(trial_value);
  if (is_first || last_step_.gradient_norm < least_gradient_norm_) {
    least_gradient_norm_ = last_step_.gradient_norm;
    idle_trials_ = 0;
  }
  const double point_norm = std::sqrt(trial_squared_norm_);

  direction_ = two_loop_recursion(history_);
  // With no history the direction is -g, whose size means nothing, so the step has a length of 1.
  const bool is_scaled = history_.size() > 0 || last_step_.gradient_norm == 0;
  search_ = LineSearch(settings_.line_search, is_scaled ? 1 : 1 / last_step_.gradient_norm);
  move_trial();
  if (has_converged(point_norm)) return Outcome::converged;
  return is_first ? Outcome::searching : Outcome::stepped;
}

// Near the minimum, a step gains less than the rounding error in the loss. The mean of the
// derivatives at its two ends then gives the gain better (Hager and Zhang 2005), and corrects
// `trial_value`.
bool Lbfgs::line_search_accepts(double& trial_value, const Floats& gradient) {
  // A common transition's rounding error is the same at every token, and so adds up.
  constexpr double rounding_share = 1e-4;
  constexpr double idle_share = 1e-8;
  double change_at_trial = 0;
  if (search_.needs_derivative()) {
    const auto sweep = [&](std::size_t first, std::size_t count, std::vector<double>& sums) {
      sums[0] += lbfgs_sweeps::change_along_step(&gradient[first], settings_.l2, &trial_[first],
                                                 &point_[first], count);
    };
    change_at_trial = sum_over_slices(gradient.size(), 1, *pool_, sweep)[0];
    const double rounding = rounding_share * std::abs(value());
    if (std::abs(trial_value - value()) < rounding && -expected_change_ < rounding) {
      trial_value = value() + (expected_change_ + change_at_trial) / 2;
      if (-expected_change_ < idle_share * std::abs(value())) ++idle_trials_;
    }
  }
  return search_.accepts(trial_value - value(), expected_change_ / search_.length(),
                         change_at_trial / search_.length());
}

// The trial becomes the point, and the history gains the step that led there.
void Lbfgs::accept_trial(Floats& gradient) {
  const bool has_stepped = !values_.empty();
  if (has_stepped) history_.begin_pair(trial_.size());
  const auto sweep = [&](std::size_t first, std::size_t count, std::vector<double>& sums) {
    float* g = &gradient[first];
    simd::add_scaled(g, &trial_[first], 2 * settings_.l2, count);
    if (has_stepped) {
      history_.set_pair(first, count, {&trial_[first], &point_[first]}, {g, &gradient_[first]});
    }
    if (settings_.l1 > 0) {
      lbfgs_sweeps::find_pseudo_gradient(&pseudo_gradient_[first], g, &trial_[first], settings_.l1,
                                         count);
      g = &pseudo_gradient_[first];
    }
    history_.add_products(first, count, g, sums);
    sums.back() += simd::dot(g, g, count);
  };
  const auto sums = sum_over_slices(trial_.size(), history_.sum_count() + 1, *pool_, sweep);
  if (has_stepped) history_.end_pair(sums);
  point_.swap(trial_);
  gradient_.swap(gradient);
  last_step_ = {static_cast<int>(values_.size()), search_.trials(), search_.length(),
                std::sqrt(sums.back())};
}

// trial = point + length direction
void Lbfgs::move_trial() {
  const auto sweep = [this](std::size_t first, std::size_t count, std::vector<double>& sums) {
    const float* g = settings_.l1 > 0 ? &pseudo_gradient_[first] : &gradient_[first];
    alignas(64) std::array<float, slice_size> step;  // NOLINT(*-member-init): add_up() fills it.
    history_.add_up(first, count, g, direction_, search_.length(), step.data());
    if (settings_.l1 > 0) lbfgs_sweeps::keep_within_orthant(step.data(), &point_[first], g, count);
    sums[0] += simd::dot(step.data(), g, count);
    sums[1] += lbfgs_sweeps::take_step(&trial_[first], &point_[first], step.data(), count);
    sums[2] += simd::dot(&trial_[first], &trial_[first], count);
  };
  const auto sums = sum_over_slices(trial_.size(), 3, *pool_, sweep);
  expected_change_ = sums[0];
  trial_l1_norm_ = sums[1];
  trial_squared_norm_ = sums[2];
}

// The first two tests are CRFsuite's. The others say that only rounding is left: the next step
// promises nothing, or neither the loss nor the gradient shows any progress.
bool Lbfgs::has_converged(double point_norm) const {
  constexpr int most_idle_trials = 100;
  const double least_share = std::min(1e-10, settings_.delta * settings_.delta);
  return has_levelled_off(values_, settings_.period, settings_.delta) ||
         last_step_.gradient_norm <= settings_.epsilon * std::max(1.0, point_norm) ||
         -expected_change_ <= least_share * std::max(1.0, std::abs(value())) ||
         idle_trials_ > most_idle_trials;
}

}  // namespace trellis
