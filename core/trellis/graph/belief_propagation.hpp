#pragma once

#include <trellis/graph/factor_graph.hpp>

#include <cstdint>
#include <vector>

namespace trellis {

enum class Product : std::uint8_t {
  sum,  ///< Beliefs are marginals, and each variable takes its likeliest value.
  max   ///< Beliefs weigh the best assignment that has each value.
};

struct BeliefOptions {
  Product product = Product::max;
  double damping = 0.5;  ///< The share of its old value that a message keeps, from 0 to below 1.
  int iterations = 100;
  double tolerance = 1e-4;    ///< It has converged when no message's log moves by more.
  bool gives_beliefs = true;  ///< If not, it gives only the solution.
};

struct Beliefs {
  GraphSolution solution;  ///< It has no bound.
  /// For each variable and value. Each variable's sum to 1.
  std::vector<std::vector<double>> probabilities;
};

/// Exact on a graph without loops, and otherwise an estimate. May throw NoAssignment.
Beliefs propagate_beliefs(const FactorGraph& graph, const BeliefOptions& options = {});

}  // namespace trellis
