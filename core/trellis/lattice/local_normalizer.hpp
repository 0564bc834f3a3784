#pragma once

#include <trellis/lattice/lattice.hpp>
#include <trellis/lattice/pair_weights.hpp>

#include <vector>

namespace trellis {

/// Makes a MEMM of a lattice, for training and tagging alike.
class LocalNormalizer {
 public:
  /// Sets `leave`, and shifts `start`, so that each step's score is the log of the probability of
  /// its label given the label before. Masks come before this, and pins after.
  void normalize(Lattice& lattice);

 private:
  double log_sum_after(const Lattice& lattice, int token, int previous);

  PairWeights weights_;
  Floats row_;
  std::vector<double> terms_;
};

}  // namespace trellis
