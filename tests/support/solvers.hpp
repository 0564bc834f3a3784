#pragma once

#include <doctest/doctest.h>
#include <trellis/graph/solvers.hpp>

#include <support/public_corpora.hpp>

namespace trellis::testing {

// Whether this build can run it.
inline bool has_solver(Solver solver) {
  try {
    require_solver(solver);
    return true;
  } catch (const Error&) {
    return false;
  }
}

inline Needs needs_ilp() { return {"solvers/ilp", has_solver(Solver::ilp)}; }

}  // namespace trellis::testing
