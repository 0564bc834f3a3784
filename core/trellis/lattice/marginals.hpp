#pragma once

#include <trellis/lattice/lattice.hpp>
#include <trellis/lattice/log_forward_backward.hpp>
#include <trellis/lattice/pair_weights.hpp>

#include <functional>
#include <span>
#include <vector>

namespace trellis {

struct ScaledTables;

/// Probabilities under the distribution in which a path weighs exp(its score). Calls that take the
/// lattice need the one last given to compute().
class Marginals {
 public:
  /// Throws NoPath if there is none.
  void compute(const Lattice& lattice);

  /// The log of the partition function Z: the summed weight of all paths.
  double log_partition() const { return log_partition_; }
  /// The probability of each label at `token`: a padded row.
  const float* at(int token) const { return marginals_.data() + token * stride_; }
  /// The probability of `previous` at `token` - 1 and `label` at `token`.
  double pair(const Lattice& lattice, int token, int previous, int label) const;

  /// The probability that a path agrees with `path` on the tokens [begin, end), and that the
  /// labels just before and just after those, where there are any, pass their tests.
  double segment(const Lattice& lattice, std::span<const int> path, int begin, int end,
                 const std::function<bool(int)>& may_precede,
                 const std::function<bool(int)>& may_follow) const;

  /// Adds `weight` times the probability of each part, which is the gradient of log_partition().
  void add_expectations(const Lattice& lattice, float weight, Lattice& gradient);

  /// Whether scaled probabilities underflowed, so that logs had to be used.
  bool used_logs() const { return used_logs_; }

 private:
  ScaledTables tables_for(const Lattice& lattice);
  void run_in_logs(const Lattice& lattice);
  void add_pair_expectations(const Lattice& lattice, float weight, Lattice& gradient);
  const PairWeights& weights(int token) const { return weights_[positional_ ? token - 1 : 0]; }

  std::size_t stride_ = 0;
  bool positional_ = false;
  std::vector<PairWeights> weights_;
  // See scaled_forward_backward.simd.cpp.
  std::vector<const float*> unary_;
  Floats forward_;
  Floats onward_;
  Floats marginals_;
  Floats scales_;
  double log_partition_ = 0;
  bool used_logs_ = false;
  LogForwardBackward logs_;
};

}  // namespace trellis
