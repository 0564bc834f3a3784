#pragma once

#include <cstdint>

namespace trellis {

/// Chooses how far to go along a direction that leads downhill. The caller evaluates the function
/// at length(), and asks whether that will do.
class LineSearch {
 public:
  enum class Kind : std::uint8_t {
    more_thuente,  ///< Interpolates, until the strong Wolfe conditions hold.
    wolfe,         ///< Doubles and bisects, until the Wolfe conditions hold.
    strong_wolfe,  ///< The same, for the strong ones.
    armijo         ///< Only shortens, until Armijo's condition holds. It needs no derivatives.
  };

  /// The function at one length of step.
  struct Probe {
    double length = 0;
    double change = 0;  ///< In its value, since the start.
    double derivative = 0;
  };

  LineSearch(Kind kind, double first_length) : kind_(kind), length_(first_length) {}

  double length() const { return length_; }
  int trials() const { return trials_; }
  bool needs_derivative() const { return kind_ != Kind::armijo; }

  /// Whether length() will do, given the change there and the derivatives at both ends. If not,
  /// there is a new length().
  bool accepts(double change, double first_derivative, double derivative);

 private:
  double bisected(const Probe& trial, bool is_too_long);
  double interpolated(Probe trial, double armijo_derivative);
  double model_minimum(const Probe& best, const Probe& trial, const Probe& other) const;

  Kind kind_;
  double length_;
  int trials_ = 0;
  // Once the search is bracketed, a length that will do lies between these two.
  Probe best_;
  Probe other_;
  bool is_bracketed_ = false;
  // For More and Thuente's method.
  bool has_turned_ = false;
  double last_width_ = 0;
  double width_before_last_ = 0;
};

}  // namespace trellis
