#pragma once

#include <trellis/graph/highs.hpp>

namespace trellis {

/// What solves the decoder ilp's programs. See require_highs() and solve_with_highs().
struct IntegerSolver {
  void (*require)() = require_highs;
  std::optional<std::vector<double>> (*solve)(const IntegerProgram& program) = solve_with_highs;
};

/// A host that has a HiGHS of its own, as Python does in SciPy, sets this before anything is
/// tagged.
inline IntegerSolver& integer_solver() {
  static IntegerSolver solver;
  return solver;
}

}  // namespace trellis
