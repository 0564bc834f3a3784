#pragma once

#include <trellis/base/random.hpp>
#include <trellis/graph/factor_graph.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

// Small random factor graphs, and the answers that listing all their assignments gives.
namespace trellis::testing {

// A graph, and its score as defined apart from the library's.
struct DefinedGraph {
  FactorGraph graph;
  std::vector<std::function<double(const Assignment&)>> terms;

  double score(const Assignment& values) const {
    double total = 0;
    for (const auto& term : terms) total += term(values);
    return total;
  }
};

class RandomGraph : public DefinedGraph {
 public:
  // `forbidden` is the chance that a score is minus infinity.
  RandomGraph(Random& random, int variables, double forbidden)
      : random_(random), forbidden_(forbidden) {
    for (int variable = 0; variable < variables; ++variable) {
      const std::vector<float> own = scores(2 + below(2));
      graph.add_variable(own);
      terms.emplace_back([own, variable](const Assignment& at) { return own[at[variable]]; });
    }
  }

  int below(int count) { return static_cast<int>(random_.below(count)); }

  void add_pair(int first, int second, bool is_grouped) {
    const std::vector<int> row_of = classes(first, is_grouped);
    const int rows = is_grouped ? 2 : graph.size_of(first);
    const int columns = graph.size_of(second);
    const std::vector<float> table = scores(rows * columns);
    graph.add_pair({first, is_grouped ? graph.add_grouping(row_of) : FactorGraph::ungrouped},
                   {second}, graph.add_table(rows, columns, table));
    terms.emplace_back(
        [=](const Assignment& at) { return table[row_of[at[first]] * columns + at[second]]; });
  }

  void add_count(const std::vector<int>& variables) {
    std::vector<FactorGraph::View> views;
    std::vector<std::vector<int>> counted;
    views.reserve(variables.size());
    for (const int variable : variables) {
      views.push_back(
          {variable, graph.add_grouping(counted.emplace_back(classes(variable, true)))});
    }
    const bool is_most = below(2) == 0;
    const int bound = below(4);
    const double penalty = below(2) == 0 ? hard_penalty : 3 * random_.uniform();
    using Kind = FactorGraph::Kind;
    graph.add_count(is_most ? Kind::at_most : Kind::at_least, bound, views, penalty);
    terms.emplace_back([=](const Assignment& at) {
      int count = 0;
      for (std::size_t k = 0; k < variables.size(); ++k) count += counted[k][at[variables[k]]];
      const int miss = is_most ? count - bound : bound - count;
      return miss > 0 ? -penalty * miss : 0;
    });
  }

 private:
  std::vector<float> scores(int count) {
    std::vector<float> drawn(count);
    for (float& score : drawn) {
      score = static_cast<float>(4 * random_.uniform() - 2);
      if (random_.uniform() < forbidden_) score = minus_infinity;
    }
    return drawn;
  }

  std::vector<int> classes(int variable, bool is_grouped) {
    std::vector<int> class_of(graph.size_of(variable));
    for (int value = 0; value < std::ssize(class_of); ++value) {
      class_of[value] = is_grouped ? below(2) : value;
    }
    return class_of;
  }

  Random& random_;
  double forbidden_;
};

// A chain with some chords, and perhaps a count or two.
inline DefinedGraph random_loopy_graph(Random& random) {
  const int size = 3 + static_cast<int>(random.below(3));
  RandomGraph made(random, size, random.below(2) == 0 ? 0 : 0.15);
  for (int variable = 1; variable < size; ++variable) made.add_pair(variable - 1, variable, false);
  for (int left = 1 + made.below(3); left > 0; --left) {
    const int first = made.below(size);
    made.add_pair(first, (first + 1 + made.below(size - 1)) % size, made.below(2) == 0);
  }
  for (int left = made.below(3); left > 0; --left) {
    made.add_count({made.below(size), made.below(size), made.below(size), made.below(size)});
  }
  return {made.graph, made.terms};
}

// A count over the first four variables, with the rest hanging from those.
inline DefinedGraph random_tree_graph(Random& random) {
  RandomGraph made(random, 6, random.below(2) == 0 ? 0 : 0.1);
  made.add_count({0, 1, 2, 3});
  made.add_pair(made.below(4), 4, made.below(2) == 0);
  made.add_pair(5, made.below(5), made.below(2) == 0);
  return {made.graph, made.terms};
}

struct ListedAssignments {
  double best = minus_infinity;
  std::vector<std::vector<double>> marginals;
};

inline ListedAssignments list_assignments(const DefinedGraph& defined) {
  const int count = defined.graph.variable_count();
  ListedAssignments listed;
  for (int variable = 0; variable < count; ++variable) {
    listed.marginals.emplace_back(defined.graph.size_of(variable));
  }
  Assignment values(count);
  double total = 0;
  for (int carry = 0; carry < count;) {
    const double score = defined.score(values);
    listed.best = std::max(listed.best, score);
    total += std::exp(score);
    for (int at = 0; at < count; ++at) listed.marginals[at][values[at]] += std::exp(score);
    for (carry = 0; carry < count && ++values[carry] == defined.graph.size_of(carry); ++carry) {
      values[carry] = 0;
    }
  }
  for (std::vector<double>& row : listed.marginals) {
    for (double& weight : row) weight /= total;
  }
  return listed;
}

}  // namespace trellis::testing
