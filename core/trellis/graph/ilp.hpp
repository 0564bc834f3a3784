#pragma once

#include <trellis/graph/factor_graph.hpp>

namespace trellis {

/// The best assignment, exactly, or NoAssignment. Throws without HiGHS, and past
/// limits::ilp_columns.
GraphSolution solve_by_ilp(const FactorGraph& graph);

}  // namespace trellis
