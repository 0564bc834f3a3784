#pragma once

#include <trellis/train/held_out.hpp>

#include <array>

namespace trellis {

/// Finds the temperature at which a model's confidences are honest.
class Calibration {
 public:
  /// `typical` is the temperature to expect, which stands unless the evidence is against it.
  explicit Calibration(float typical) : typical_(typical) {}

  /// Takes evidence from a model, and a sample of sentences that it has not learnt from. The model
  /// to calibrate learnt from `growth` times as many tokens as this one.
  void add(Model model, const Corpus& held_out, const Unsaid& unsaid, double growth = 1);

  float temperature() const;

 private:
  // Temperatures are tried in steps of this much in their log, from `typical_`.
  static constexpr double step = 0.25;
  static double log_factor(std::size_t trial) { return step * (static_cast<double>(trial) - 3); }

  float typical_;
  std::array<double, 10> excess_{};
};

/// How many small training runs a corpus without held-out data is worth: 2, 1 or 0. `is_cheap` is
/// false for a network, whose second run would cost more than it tells.
int calibration_folds(const Corpus& corpus, bool is_cheap);
/// One of two samples that share next to no document, by whether `number` is odd.
Corpus calibration_fold(const Corpus& corpus, int number);

}  // namespace trellis
