// L-BFGS (Nocedal 1980) estimates the inverse Hessian from the last few steps s and the changes y
// that they made in the gradient, by the two-loop recursion, and backtracks along the direction
// until the value falls enough. Under L1 it is OWL-QN (Andrew and Gao 2007): the slope is the
// steepest one-sided one, and a weight that would change sign stops at 0.
//
// The vectors are millions of floats, so the cost is memory traffic. The direction is a sum of the
// slope and of each s and y, so the recursion can run on their dot products alone (Chen, Wang and
// Zhou 2014). That leaves two sweeps for each step: one for the products, and one for the sum.
// Since s and y only shape an estimate, 16 bits of each number are kept.
#include <trellis/train/optimizers/lbfgs.hpp>

#include <trellis/base/eigen.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

constexpr int most_backtracks = 20;

// A part of a vector that is small enough to stay in the cache, and to be summed in floats.
constexpr int piece_size = 4096;
using Piece = Eigen::Matrix<float, Eigen::Dynamic, 1, 0, piece_size>;

template <typename Vector>
auto piece_of(Vector& vector, std::size_t at, std::size_t count) {
  return Piece::Map(&vector[at], static_cast<Eigen::Index>(count));
}

// A number of s and one of y share a word, which has the high half of each float.
std::uint32_t pair_of(float step, float change) {
  const auto half = [](float value) {
    return (std::bit_cast<std::uint32_t>(value) + 0x8000) >> 16;
  };
  return half(step) << 16 | half(change);
}
float step_in(std::uint32_t pair) { return std::bit_cast<float>(pair & 0xffff0000); }
float change_in(std::uint32_t pair) { return std::bit_cast<float>(pair << 16); }

// Adds s . slope, s . newest y, y . slope and y . newest y to four sums.
void add_products(const std::uint32_t* pairs, const float* slopes, const std::uint32_t* newest,
                  std::size_t count, double* sums) {
  float step_slope = 0;
  float step_change = 0;
  float change_slope = 0;
  float change_change = 0;
#pragma omp simd reduction(+ : step_slope, step_change, change_slope, change_change)
  for (std::size_t index = 0; index < count; ++index) {
    step_slope += step_in(pairs[index]) * slopes[index];
    step_change += step_in(pairs[index]) * change_in(newest[index]);
    change_slope += change_in(pairs[index]) * slopes[index];
    change_change += change_in(pairs[index]) * change_in(newest[index]);
  }
  for (const float product : {step_slope, step_change, change_slope, change_change}) {
    *sums++ += product;
  }
}

}  // namespace

// Gives work(begin, count, sums) each piece. The chunks are fixed, so threads cannot change a sum.
template <typename Work>
Lbfgs::Sums Lbfgs::sum_over_pieces(const Work& work) {
  constexpr std::size_t chunk = std::size_t{32} * piece_size;
  const std::size_t size = trial_.size();
  partial_sums_.resize((size + chunk - 1) / chunk);
  pool_->run(partial_sums_.size(), [&](std::size_t task, std::size_t /*thread*/) {
    Sums sums{};
    for (std::size_t at = task * chunk; at < std::min(size, (task + 1) * chunk); at += piece_size) {
      work(at, std::min<std::size_t>(piece_size, size - at), sums);
    }
    partial_sums_[task] = sums;
  });
  Sums total{};
  for (const Sums& sums : partial_sums_) {
    std::ranges::transform(total, sums, total.begin(), std::plus{});
  }
  return total;
}

Lbfgs::Lbfgs(Floats start, float l1, float l2, ThreadPool& pool)
    : l1_(l1),
      l2_(l2),
      pool_(&pool),
      point_(start.size()),
      gradient_(start.size()),
      pseudo_gradient_(l1 > 0 ? start.size() : 0),
      trial_(std::move(start)) {
  penalty_ = sum_over_pieces([this](std::size_t at, std::size_t count, Sums& sums) {
    sums[0] += penalty_of_trial(at, count);
  })[0];
}

double Lbfgs::penalty_of_trial(std::size_t at, std::size_t count) const {
  const auto trial = piece_of(trial_, at, count);
  return l1_ * trial.lpNorm<1>() + l2_ * trial.squaredNorm();
}

// With the memory of the oldest, once there are enough.
void Lbfgs::begin_correction() {
  Correction newest;
  if (history_.size() == corrections_kept) {
    newest.pairs = std::move(history_.front().pairs);
    history_.pop_front();
  }
  newest.pairs.resize(trial_.size());
  history_.push_back(std::move(newest));
}

// Adds the L2 term to the trial's gradient, and finds its slope and the newest s and y.
void Lbfgs::accept_piece(Floats& gradient, std::size_t at, std::size_t count) {
  piece_of(gradient, at, count) += 2 * l2_ * piece_of(trial_, at, count);
  for (std::size_t index = at; l1_ > 0 && index < at + count; ++index) {
    const float penalty = trial_[index] == 0 ? std::clamp(-gradient[index], -l1_, l1_)
                                             : std::copysign(l1_, trial_[index]);
    pseudo_gradient_[index] = gradient[index] + penalty;
  }
  if (history_.empty()) return;
  std::uint32_t* pairs = history_.back().pairs.data();
  for (std::size_t index = at; index < at + count; ++index) {
    pairs[index] = pair_of(trial_[index] - point_[index], gradient[index] - gradient_[index]);
  }
}

void Lbfgs::accept_trial(Floats& gradient) {
  if (!values_.empty()) begin_correction();
  const Sums products = sum_over_pieces([&](std::size_t at, std::size_t count, Sums& sums) {
    accept_piece(gradient, at, count);
    const auto slopes = piece_of(l1_ > 0 ? pseudo_gradient_ : gradient, at, count);
    sums.back() += slopes.squaredNorm();
    for (std::size_t index = 0; index < history_.size(); ++index) {
      add_products(&history_[index].pairs[at], slopes.data(), &history_.back().pairs[at], count,
                   &sums[4 * index]);
    }
  });
  point_.swap(trial_);
  gradient_.swap(gradient);

  slope_square_ = products.back();
  // Partial labels make the loss non-convex, and a step that curves down would spoil the estimate.
  const bool curves_up = history_.empty() || products[4 * history_.size() - 3] > 0;
  if (!curves_up) history_.pop_back();
  for (std::size_t index = 0; index < history_.size(); ++index) {
    Correction& correction = history_[index];
    correction.step_slope = products[4 * index];
    correction.change_slope = products[4 * index + 2];
    if (!curves_up) continue;
    correction.step_changes.push_back(products[4 * index + 1]);
    correction.change_changes.push_back(products[4 * index + 3]);
  }
}

// The two loops, on the factor of each vector in the direction.
void Lbfgs::find_direction() {
  const std::size_t count = history_.size();
  step_length_ = count == 0 && slope_square_ > 0 ? 1 / std::sqrt(slope_square_) : 1;
  for (std::size_t i = count; i-- > 0;) {
    Correction& own = history_[i];
    double product = -own.step_slope;
    for (std::size_t j = i + 1; j < count; ++j) {
      product -= history_[j].step_factor * own.step_changes[j - i];
    }
    own.step_factor = product / own.step_changes[0];
  }
  const double scale =
      count == 0 ? 1 : history_.back().step_changes[0] / history_.back().change_changes[0];
  slope_factor_ = -scale;
  for (Correction& own : history_) own.change_factor = -scale * own.step_factor;
  for (std::size_t i = 0; i < count; ++i) {
    Correction& own = history_[i];
    double product = slope_factor_ * own.change_slope;
    for (std::size_t j = 0; j < count; ++j) {
      const Correction& other = history_[j];
      product += j < i ? other.change_factor * other.change_changes[i - j] +
                             other.step_factor * other.step_changes[i - j]
                       : other.change_factor * own.change_changes[j - i];
    }
    own.step_factor -= product / own.step_changes[0];
  }
}

void Lbfgs::move_trial() {
  const auto factor = [this](double value) { return static_cast<float>(step_length_ * value); };
  const Sums totals = sum_over_pieces([&](std::size_t at, std::size_t count, Sums& sums) {
    const auto slopes = piece_of(slope(), at, count);
    const auto point = piece_of(point_, at, count);
    auto trial = piece_of(trial_, at, count);
    Piece step = factor(slope_factor_) * slopes;
    for (const Correction& past : history_) {
      std::transform(step.data(), step.data() + count, &past.pairs[at], step.data(),
                     [of_step = factor(past.step_factor), of_change = factor(past.change_factor)](
                         float sum, std::uint32_t pair) {
                       return sum + of_step * step_in(pair) + of_change * change_in(pair);
                     });
    }
    for (Eigen::Index index = 0; l1_ > 0 && index < step.size(); ++index) {
      const float downhill = step[index] * slopes[index] < 0 ? step[index] : 0;
      step[index] = (point[index] + downhill) * point[index] < 0 ? -point[index] : downhill;
    }
    trial = point + step;
    sums[0] += step.dot(slopes);
    sums[1] += penalty_of_trial(at, count);
  });
  expected_change_ = totals[0];
  penalty_ = totals[1];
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
  const double trial_value = loss + penalty_;
  const bool is_first = values_.empty();
  if (!is_first && !(trial_value <= value() + enough * expected_change_)) {
    if (++backtracks_ == most_backtracks) return Outcome::converged;  // Only rounding is left.
    step_length_ *= backtracks_ < 3 ? 0.5 : 0.1;
    move_trial();
    return Outcome::searching;
  }
  accept_trial(gradient);
  backtracks_ = 0;
  values_.push_back(trial_value);
  find_direction();
  move_trial();
  if (has_converged()) return Outcome::converged;
  return is_first ? Outcome::searching : Outcome::stepped;
}

}  // namespace trellis
