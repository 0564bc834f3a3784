// With f(a) as the function after a step of length a, a step will do under:
//
//     Armijo's condition     f(a) - f(0) <= 0.0001 a f'(0)    it has fallen by a share of its
//     promise the Wolfe conditions   that, and f'(a) >= 0.9 f'(0)     it no longer falls as steeply
//     the strong ones        that, and f'(a) <= 0.9 |f'(0)|   and nor does it rise steeply
//
// L-BFGS scales its directions well, so the first trial nearly always passes all three.
#include <trellis/train/optimizers/line_search.hpp>

#include <cmath>
#include <utility>

namespace trellis {
namespace {

using Probe = LineSearch::Probe;

// The minimum of the cubic that has both values and both derivatives; NaN if it has none.
double cubic_minimum(const Probe& a, const Probe& b) {
  const double span = b.length - a.length;
  const double bend = a.derivative + b.derivative - 3 * (b.change - a.change) / span;
  const double root = std::copysign(std::sqrt(bend * bend - a.derivative * b.derivative), span);
  return b.length - span * (b.derivative + root - bend) / (b.derivative - a.derivative + 2 * root);
}

// That of the parabola that has both values, and the derivative of `a`.
double parabola_minimum(const Probe& a, const Probe& b) {
  const double span = b.length - a.length;
  return a.length + span * a.derivative / (2 * (a.derivative - (b.change - a.change) / span));
}

// That of the parabola that has both derivatives.
double secant_minimum(const Probe& a, const Probe& b) {
  return a.length + (b.length - a.length) * a.derivative / (a.derivative - b.derivative);
}

}  // namespace

bool LineSearch::accepts(double change, double first_derivative, double derivative) {
  constexpr double armijo_share = 1e-4;
  constexpr double wolfe_share = 0.9;
  if (trials_++ == 0) best_.derivative = first_derivative;
  const bool has_fallen = change <= armijo_share * length_ * first_derivative;
  const bool still_falls = needs_derivative() && derivative < wolfe_share * first_derivative;
  const bool rises = (kind_ == Kind::strong_wolfe || kind_ == Kind::more_thuente) &&
                     derivative > -wolfe_share * first_derivative;
  if (has_fallen && !still_falls && !rises) return true;

  const Probe trial{length_, change, derivative};
  if (kind_ == Kind::armijo) {
    length_ *= trials_ < 3 ? 0.5 : 0.1;
  } else if (kind_ == Kind::more_thuente && std::isfinite(change + derivative)) {
    length_ = interpolated(trial, armijo_share * first_derivative);
  } else {
    length_ = bisected(trial, !has_fallen || rises);
  }
  return false;
}

double LineSearch::bisected(const Probe& trial, bool is_too_long) {
  (is_too_long ? other_ : best_) = trial;
  is_bracketed_ |= is_too_long;
  return is_bracketed_ ? (best_.length + other_.length) / 2 : 2 * trial.length;
}

// Moré and Thuente (1994). Until a trial passes Armijo's condition and has turned upwards, they
// minimise the height above Armijo's line, in place of the function.
double LineSearch::interpolated(Probe trial, double armijo_derivative) {
  has_turned_ |= trial.change <= trial.length * armijo_derivative && trial.derivative > 0;
  const double tilt = has_turned_ ? 0 : armijo_derivative;
  const auto tilted = [tilt](const Probe& probe) {
    return Probe{probe.length, probe.change - tilt * probe.length, probe.derivative - tilt};
  };
  const double next = model_minimum(tilted(best_), tilted(trial), tilted(other_));

  if (tilted(trial).change > tilted(best_).change) {
    other_ = trial;
    is_bracketed_ = true;
  } else {
    if (tilted(trial).derivative * (best_.length - trial.length) < 0) {
      other_ = best_;
      is_bracketed_ = true;
    }
    best_ = trial;
  }
  if (!is_bracketed_) return next;

  // If two trials have not shrunk the bracket enough, it is halved.
  const double width = std::abs(other_.length - best_.length);
  const double before = std::exchange(width_before_last_, std::exchange(last_width_, width));
  const bool is_inside = (next - best_.length) * (next - other_.length) < 0;
  const bool is_slow = before > 0 && width > 0.66 * before;
  return is_inside && !is_slow ? next : (best_.length + other_.length) / 2;
}

// The paper's four cases.
double LineSearch::model_minimum(const Probe& best, const Probe& trial, const Probe& other) const {
  const double cubic = cubic_minimum(best, trial);
  if (trial.change > best.change) {  // It is higher, so a minimum lies between the two.
    const double parabola = parabola_minimum(best, trial);
    const bool is_nearer = std::abs(cubic - best.length) < std::abs(parabola - best.length);
    return is_nearer ? cubic : (cubic + parabola) / 2;
  }
  const double secant = secant_minimum(best, trial);
  const auto distance = [&trial](double length) { return std::abs(length - trial.length); };
  if (trial.derivative * best.derivative < 0) {  // It has turned, so one does again.
    return distance(cubic) >= distance(secant) ? cubic : secant;
  }
  const double onward = trial.length - best.length;
  const double limit =
      trial.length + (is_bracketed_ ? 0.66 * (other.length - trial.length) : 4 * onward);
  if (std::abs(trial.derivative) < std::abs(best.derivative)) {  // It falls, but less steeply.
    const double beyond = (cubic - trial.length) * onward > 0 ? cubic : limit;
    const double next = (distance(beyond) < distance(secant)) == is_bracketed_ ? beyond : secant;
    return distance(next) < distance(limit) ? next : limit;
  }
  return is_bracketed_ ? cubic_minimum(other, trial) : limit;  // It falls ever more steeply.
}

}  // namespace trellis
