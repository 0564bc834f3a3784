#pragma once

#include <trellis/graph/rules.hpp>

#include <map>
#include <span>
#include <vector>

namespace trellis {

/// Some sentences of a document and their rules, as one factor graph.
class RuleGraph {
 public:
  /// `rules` and `labels` must outlive it.
  RuleGraph(std::span<const Rule> rules, const LabelSet& labels);

  void add_sentence(int sentence, const Lattice& lattice);
  /// Its sentences must have been added.
  void add_factor(const RuleFactor& factor);

  const FactorGraph& graph() const { return graph_; }
  /// Replaces the paths of its sentences by those that `values` stands for.
  void read_paths(const Assignment& values, std::span<Path> paths) const;

 private:
  struct State {
    int label = 0;
    bool is_split = false;  // Whether its label has one state that opens spans and one that cannot.
    bool opens_span = true;
  };
  struct Parts {
    int grouping = 0;
    int table = 0;
  };

  Parts add_parts(const Rule& rule);
  Lattice over_states(const Lattice& lattice) const;

  std::span<const Rule> rules_;
  const LabelSet& labels_;
  std::vector<State> states_;  // A variable's values.
  std::vector<Parts> parts_;   // [rules]
  std::map<int, int> first_variables_;
  FactorGraph graph_;
};

}  // namespace trellis
