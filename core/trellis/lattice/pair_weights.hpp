#pragma once

#include <trellis/lattice/lattice.hpp>

namespace trellis {

/// A pair matrix out of logs: exp(pair - shift), and its transpose. Sentence after sentence brings
/// the same matrix, so the last one is remembered.
class PairWeights {
 public:
  /// Takes up the matrix of the step into `token`.
  void load(const Lattice& lattice, int token);

  float shift() const { return shift_; }
  /// [previous][label]
  const float* forward() const { return forward_.data(); }
  /// [label][previous]
  const float* backward() const { return backward_.data(); }

 private:
  Floats scores_;
  Floats forward_;
  Floats backward_;
  float shift_ = 0;
};

/// out = exp(scores - shift), where the shift is the greatest score, or 0 if all are forbidden.
/// Returns the shift.
float exp_below_one(float* out, const float* scores, std::size_t width);

}  // namespace trellis
