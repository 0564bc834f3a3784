#pragma once

#include <trellis/graph/factor_graph.hpp>

namespace trellis {

struct DualOptions {
  int iterations = 1000;
};

/// Gives an upper bound, and certifies the assignment if it meets the bound. The pair factors that
/// join each variable to the next, ungrouped, make up the chains that Viterbi solves. May throw
/// NoAssignment.
GraphSolution solve_by_dual(const FactorGraph& graph, const DualOptions& options = {});

}  // namespace trellis
