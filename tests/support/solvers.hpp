#pragma once

#include <doctest/doctest.h>
#include <trellis/graph/solvers.hpp>

#include <string>

namespace trellis::testing {

// Whether this build can run it. If not, says that its tests are skipped.
inline bool has_solver(Solver solver) {
  try {
    require_solver(solver);
    return true;
  } catch (const Error& error) {
    MESSAGE("Skipped: ", std::string(error.what()));
    return false;
  }
}

}  // namespace trellis::testing
