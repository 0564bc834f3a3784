// To count spans is to count the tokens that open one. In IOB1 and IO, or without constraints, the
// label does not say whether it does: that depends on the label before. So each such label of a
// counted type is split into two states, one for opening and one for continuing, and the count
// stays a count of single variables.
#include <trellis/graph/rule_graph.hpp>

#include <algorithm>
#include <utility>

namespace trellis {

RuleGraph::RuleGraph(std::span<const Rule> rules, const LabelSet& labels)
    : rules_(rules), labels_(labels) {
  for (int label = 0; label < labels.size(); ++label) {
    const auto counts_its_spans = [label](const Rule& rule) {
      return rule.kind != Rule::Kind::same_type && rule.counts_span[label];
    };
    bool is_split = false;
    if (std::ranges::any_of(rules, counts_its_spans)) {
      for (int before = 0; before < labels.size(); ++before) {
        is_split |= labels.continues(before, label);
      }
    }
    states_.push_back({label, is_split});
    if (is_split) states_.push_back({label, true, false});
  }
  for (const Rule& rule : rules) parts_.push_back(add_parts(rule));
}

RuleGraph::Parts RuleGraph::add_parts(const Rule& rule) {
  const bool is_link = rule.kind == Rule::Kind::same_type;
  std::vector<int> class_of;
  class_of.reserve(states_.size());
  for (const State& state : states_) {
    class_of.push_back(is_link ? type_class(labels_, state.label)
                               : static_cast<int>(rule.counts(state.label, state.opens_span)));
  }
  const int classes = std::ranges::max(class_of) + 1;
  Parts parts{graph_.add_grouping(std::move(class_of))};
  if (!is_link) return parts;
  std::vector<float> scores(classes * classes, static_cast<float>(-rule.penalty));
  for (int type = 0; type < classes; ++type) scores[type * classes + type] = 0;
  parts.table = graph_.add_table(classes, classes, std::move(scores));
  return parts;
}

Lattice RuleGraph::over_states(const Lattice& lattice) const {
  const int count = static_cast<int>(states_.size());
  Lattice split;
  split.reset(lattice.tokens(), count);
  if (lattice.is_positional()) split.make_positional();
  Floats buffer(lattice.stride());
  for (int token = 0; token < lattice.tokens(); ++token) {
    const float* unary = lattice.unary(token, buffer.data());
    for (int state = 0; state < count; ++state) {
      split.node(token)[state] = unary[states_[state].label];
    }
  }
  for (int to = 0; to < count; ++to) {
    const auto [label, is_split, opens_span] = states_[to];
    if (!opens_span) split.start()[to] = minus_infinity;
    for (int from = 0; from < count; ++from) {
      const int before = states_[from].label;
      const bool fits = !is_split || opens_span != labels_.continues(before, label);
      for (int token = 1; token <= split.pair_count(); ++token) {
        split.pair(token, from, to) = fits ? lattice.pair(token, before, label) : minus_infinity;
      }
    }
  }
  return split;
}

void RuleGraph::add_sentence(int sentence, const Lattice& lattice) {
  first_variables_[sentence] = graph_.add_lattice(over_states(lattice));
}

void RuleGraph::add_factor(const RuleFactor& factor) {
  const Rule& rule = rules_[factor.rule];
  const auto [grouping, table] = parts_[factor.rule];
  const int first = first_variables_.at(factor.first.sentence) + factor.first.token;
  const int last = first_variables_.at(factor.last.sentence) + factor.last.token;
  if (rule.kind == Rule::Kind::same_type) {
    graph_.add_pair({first, grouping}, {last, grouping}, table);
    return;
  }
  std::vector<FactorGraph::View> views;
  for (int variable = first; variable <= last; ++variable) views.push_back({variable, grouping});
  using Kind = FactorGraph::Kind;
  graph_.add_count(rule.kind == Rule::Kind::at_least ? Kind::at_least : Kind::at_most, rule.bound,
                   views, rule.penalty);
}

void RuleGraph::read_paths(const Assignment& values, std::span<Path> paths) const {
  for (const auto& [sentence, first] : first_variables_) {
    int variable = first;
    for (int& label : paths[sentence]) label = states_[values[variable++]].label;
  }
}

}  // namespace trellis
