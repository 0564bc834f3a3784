#include <trellis/graph/solvers.hpp>

#include <trellis/corpus/formats/cells.hpp>
#include <trellis/graph/belief_propagation.hpp>
#include <trellis/graph/dual_decomposition.hpp>
#include <trellis/graph/ilp.hpp>
#include <trellis/graph/integer_solver.hpp>

namespace trellis {

std::optional<Solver> find_solver(std::string_view decoder) {
  for (std::size_t index = 0; index < solver_names.names.size(); ++index) {
    if (name_key(decoder) == name_key(solver_names.names[index])) return static_cast<Solver>(index);
  }
  return std::nullopt;
}

void require_solver(Solver solver) {
  if (solver == Solver::ilp) integer_solver().require();
}

GraphSolution solve(const FactorGraph& graph, Solver solver) {
  if (solver == Solver::ilp) return solve_by_ilp(graph);
  if (solver == Solver::dual) return solve_by_dual(graph);
  const Product product = solver == Solver::bp ? Product::max : Product::sum;
  return propagate_beliefs(graph, {.product = product, .gives_beliefs = false}).solution;
}

void GraphDecoder::decode(const Lattice& lattice, Path& path) {
  FactorGraph graph;
  graph.add_lattice(lattice);
  try {
    path = solve(graph, solver_).values;
  } catch (const NoAssignment&) {
    throw NoPath();
  }
}

}  // namespace trellis
