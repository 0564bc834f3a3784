#include <doctest/doctest.h>
#include <trellis/graph/belief_propagation.hpp>
#include <trellis/graph/dual_decomposition.hpp>
#include <trellis/graph/feasible_search.hpp>
#include <trellis/graph/ilp.hpp>
#include <trellis/lattice/marginals.hpp>

#include <support/graphs.hpp>
#include <support/lattices.hpp>
#include <support/solvers.hpp>

#include <array>

using namespace trellis;
using namespace trellis::testing;
using doctest::Approx;

namespace {

// Three variables of two values, each pair of which would rather differ. Not all can.
FactorGraph frustrated_triangle(float if_equal) {
  FactorGraph graph;
  for (const float lean : {0.01F, 0.02F, 0.03F}) graph.add_variable(std::array{lean, 0.0F});
  const int table = graph.add_table(2, 2, {if_equal, 0, 0, if_equal});
  for (int first = 0; first < 3; ++first) graph.add_pair({first}, {(first + 1) % 3}, table);
  return graph;
}

}  // namespace

TEST_CASE("on any lattice, ilp, bp and dual find the best path") {
  for (const Solver solver : {Solver::ilp, Solver::bp, Solver::dual}) {
    if (!has_solver(solver)) continue;
    Random random(1);
    GraphDecoder decoder(solver);
    Path path{7};
    for (int trial = 0; trial < 150; ++trial) {
      const Lattice lattice = random_lattice(random);
      const std::vector<ListedPath> paths = list_paths(lattice);
      if (paths.empty()) {
        CHECK_THROWS_AS(decoder.decode(lattice, path), NoPath);
        continue;
      }
      decoder.decode(lattice, path);
      CHECK(defined_score(lattice, path) == Approx(paths[0].score));
    }
    Lattice empty;
    empty.reset(0, 3);
    decoder.decode(empty, path);
    CHECK(path.empty());
  }
}

TEST_CASE("max-product keeps to one of two paths that tie") {
  Lattice lattice;
  lattice.reset(2, 2);
  lattice.pair(1, 0, 1) = lattice.pair(1, 1, 0) = 1;
  Path path;
  GraphDecoder(Solver::bp).decode(lattice, path);
  CHECK(path == Path{0, 1});
}

TEST_CASE("on a chain, sum-product gives the marginals of forward-backward") {
  Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    const Lattice lattice = random_lattice(random, {.tokens = 40,
                                                    .labels = 9,
                                                    .spread = 6,
                                                    .forbidden = 0.1,
                                                    .positional = trial % 2 == 0,
                                                    .leave = trial % 3 == 0});
    Marginals marginals;
    marginals.compute(lattice);
    FactorGraph graph;
    graph.add_lattice(lattice);
    const Beliefs beliefs = propagate_beliefs(graph, {.product = Product::sum});
    CHECK(beliefs.solution.has_converged);
    CHECK(beliefs.solution.trace.size() == 2);
    for (int token = 0; token < lattice.tokens(); ++token) {
      for (int label = 0; label < lattice.labels(); ++label) {
        CHECK(std::abs(beliefs.probabilities[token][label] - marginals.at(token)[label]) < 1e-4);
      }
    }
  }
}

TEST_CASE("without loops, belief propagation is exact through a count factor") {
  Random random(3);
  for (int trial = 0; trial < 200; ++trial) {
    const DefinedGraph defined = random_tree_graph(random);
    const ListedAssignments listed = list_assignments(defined);
    if (listed.best == minus_infinity) {
      CHECK_THROWS_AS(propagate_beliefs(defined.graph), NoAssignment);
      continue;
    }
    CHECK(defined.score(propagate_beliefs(defined.graph).solution.values) == Approx(listed.best));
    const Beliefs beliefs = propagate_beliefs(defined.graph, {.product = Product::sum});
    CHECK(beliefs.solution.has_converged);
    for (std::size_t variable = 0; variable < listed.marginals.size(); ++variable) {
      for (std::size_t value = 0; value < listed.marginals[variable].size(); ++value) {
        CHECK(beliefs.probabilities[variable][value] == Approx(listed.marginals[variable][value]));
      }
    }
  }
}

TEST_CASE("on loopy graphs, ilp equals enumeration" * needs_ilp()) {
  Random random(4);
  for (int trial = 0; trial < 200; ++trial) {
    const DefinedGraph defined = random_loopy_graph(random);
    const double best = list_assignments(defined).best;
    if (best == minus_infinity) {
      CHECK_THROWS_AS(solve_by_ilp(defined.graph), NoAssignment);
      continue;
    }
    const GraphSolution solution = solve_by_ilp(defined.graph);
    CHECK(defined.score(solution.values) == Approx(best));
    CHECK(solution.score == Approx(best));
  }
}

TEST_CASE("ilp says so when its time is up" * needs_ilp()) {
  CHECK_THROWS_WITH(solve_by_ilp(frustrated_triangle(-1), {.seconds = 0}),
                    doctest::Contains("limit of 0 seconds"));
}

TEST_CASE("on loopy graphs, dual's bound holds, and what it certifies is the best") {
  Random random(5);
  int certified = 0;
  int uncertified = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const DefinedGraph defined = random_loopy_graph(random);
    const double best = list_assignments(defined).best;
    if (best == minus_infinity) {
      CHECK_THROWS_AS(solve_by_dual(defined.graph), NoAssignment);
      continue;
    }
    const GraphSolution solution = solve_by_dual(defined.graph);
    CHECK(defined.score(solution.values) == Approx(solution.score));
    for (const GraphSolution::Step& step : solution.trace) CHECK(step.bound >= best - 1e-4);
    if (solution.is_certified) CHECK(solution.score >= best - 2e-4);
    ++(solution.is_certified ? certified : uncertified);
  }
  CHECK(certified > 200);
  CHECK(uncertified > 0);
}

TEST_CASE("on loopy graphs, bp gives an allowed assignment whenever there is one") {
  Random random(6);
  for (int trial = 0; trial < 200; ++trial) {
    const DefinedGraph defined = random_loopy_graph(random);
    const Solver solver = trial % 2 == 0 ? Solver::bp : Solver::bp_sum;
    if (list_assignments(defined).best == minus_infinity) {
      CHECK_THROWS_AS(solve(defined.graph, solver), NoAssignment);
      continue;
    }
    const GraphSolution solution = solve(defined.graph, solver);
    CHECK(solution.is_found());
    CHECK(defined.score(solution.values) == Approx(solution.score));
    CHECK_FALSE(solution.is_certified);
  }
}

TEST_CASE("asked for at least one on a chain, dual finds the best even without a certificate") {
  Random random(9);
  for (int trial = 0; trial < 100; ++trial) {
    const Lattice lattice = random_lattice(random, {.tokens = 4, .labels = 3, .spread = 5});
    FactorGraph graph;
    graph.add_lattice(lattice);
    const int zero = graph.add_grouping({1, 0, 0});
    const std::vector<FactorGraph::View> views{{0, zero}, {1, zero}, {2, zero}, {3, zero}};
    graph.add_count(FactorGraph::Kind::at_least, 1, views);
    const std::vector<ListedPath> paths = list_paths(lattice);
    const auto best = std::ranges::find_if(
        paths, [](const ListedPath& path) { return std::ranges::count(path.labels, 0) > 0; });
    CHECK(solve_by_dual(graph).score == Approx(best->score));
  }
}

TEST_CASE("where the relaxation is loose, dual gives no certificate") {
  const GraphSolution solution = solve_by_dual(frustrated_triangle(-1));
  CHECK_FALSE(solution.is_certified);
  CHECK(solution.bound > solution.score + 0.9);
}

TEST_CASE("bp says when it has not converged, and damping settles it") {
  const FactorGraph graph = frustrated_triangle(-5);
  const auto converges = [&](double damping) {
    const BeliefOptions options{.product = Product::sum, .damping = damping, .iterations = 40};
    return propagate_beliefs(graph, options).solution.has_converged;
  };
  CHECK_FALSE(converges(0));
  CHECK(converges(0.5));
  CHECK_THROWS_AS(converges(1), Error);
}

TEST_CASE("a hard loop that no factor refutes alone is refuted by search") {
  const FactorGraph graph = frustrated_triangle(minus_infinity);
  for (const Solver solver : {Solver::ilp, Solver::bp, Solver::bp_sum, Solver::dual}) {
    if (has_solver(solver)) CHECK_THROWS_AS(solve(graph, solver), NoAssignment);
  }
}

TEST_CASE("a count over thousands of variables needs no table") {
  FactorGraph graph;
  std::vector<FactorGraph::View> views(2000);
  for (int index = 0; index < 2000; ++index) {
    views[index] = {graph.add_variable(std::array{0.0F, static_cast<float>(index) / 100})};
  }
  graph.add_count(FactorGraph::Kind::at_most, 3, views);
  for (const Solver solver : {Solver::ilp, Solver::bp, Solver::dual}) {
    if (has_solver(solver)) CHECK(solve(graph, solver).score == Approx(19.99 + 19.98 + 19.97));
  }
}

TEST_CASE("a graph refuses parts that do not fit") {
  FactorGraph graph;
  const int two = graph.add_variable(std::array{0.0F, 1.0F});
  const int three = graph.add_variable(std::array{0.0F, 1.0F, 2.0F});
  const int table = graph.add_table(2, 2, {0, 0, 0, 0});
  CHECK_THROWS_AS(graph.add_variable({}), Error);
  CHECK_THROWS_AS(graph.add_variable(std::array{std::nanf("")}), Error);
  CHECK_THROWS_AS(graph.add_table(2, 2, {0}), Error);
  CHECK_THROWS_AS(graph.add_pair({two}, {three}, table), Error);
  CHECK_THROWS_AS(graph.add_pair({two}, {two}, table), Error);
  CHECK_THROWS_AS(graph.add_pair({two}, {9}, table), Error);
  CHECK_THROWS_AS(graph.add_pair({two}, {three, graph.add_grouping({0, 1, 2})}, table), Error);
  CHECK(graph.slot_count() == 0);
}

TEST_CASE("sum-product is exact where scores are too far apart for floats") {
  // Each step of the one likely path looks hopeless, from either side.
  Lattice lattice;
  lattice.reset(2, 2);
  lattice.node(0)[1] = -200;
  lattice.node(1)[1] = 500;
  lattice.pair(1, 0, 1) = -400;
  FactorGraph graph;
  graph.add_lattice(lattice);
  const Beliefs beliefs = propagate_beliefs(graph, {.product = Product::sum});
  CHECK(beliefs.solution.values == Assignment{1, 1});
  CHECK(std::log(beliefs.probabilities[0][0]) == Approx(-200));
  CHECK(std::log(beliefs.probabilities[1][0]) == Approx(-300));
}
