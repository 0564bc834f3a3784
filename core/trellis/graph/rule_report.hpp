#pragma once

#include <trellis/graph/solvers.hpp>

#include <cstddef>

namespace trellis {

/// What rules did to some documents, and what the solver can promise. A problem is a group of
/// sentences that factors tie together and that the solver was given.
struct RuleReport {
  Solver solver = Solver::dual;
  std::size_t factors = 0;
  std::size_t broken_before = 0;  ///< The factors that Viterbi's labels break.
  std::size_t broken_after = 0;   ///< Those whose penalty was worth paying.
  std::size_t changed_labels = 0;
  std::size_t problems = 0;
  std::size_t converged = 0;
  std::size_t certified = 0;
  std::size_t iterations = 0;
  double score = 0;  ///< Of all sentences, less the penalties.
  double bound = 0;  ///< No labels score more. Infinity from belief propagation.
};

}  // namespace trellis
