#pragma once

#include <trellis/lattice/lattice.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace trellis {

/// log(sum of exp(term)); minus infinity if every term is.
double log_sum_exp(std::span<const double> terms);

/// Forward-backward as textbooks give it, in logs and doubles. It cannot underflow, and is slow.
class LogForwardBackward {
 public:
  /// Throws NoPath if there is none.
  void run(const Lattice& lattice);

  double log_partition() const { return log_partition_; }
  /// The log of the summed weight of all paths up to `label` at `token`, that step included.
  double forward(int token, int label) const { return forward_[token * labels_ + label]; }
  /// The same for all ways on from there.
  double backward(int token, int label) const { return backward_[token * labels_ + label]; }

  double marginal(int token, int label) const;
  double pair_marginal(const Lattice& lattice, int token, int previous, int label) const;

 private:
  std::size_t labels_ = 0;
  std::vector<double> forward_;   // [tokens][labels]
  std::vector<double> backward_;  // [tokens][labels]
  std::vector<double> terms_;     // [labels]
  double log_partition_ = 0;
};

}  // namespace trellis
