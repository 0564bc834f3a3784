// Belief propagation and dual decomposition say what each variable would like to be, but the wishes
// need not fit together. This search grants them in order, and after each choice strikes out the
// values that some hard factor no longer allows (maintaining arc consistency: Sabin and Freuder
// 1994). On a chain that leaves no dead end. Around a loop it may, and then the search backs up.
#include <trellis/graph/feasible_search.hpp>

#include <utility>

namespace trellis {
namespace {

bool is_hard_count(const FactorGraph::Factor& factor) {
  return factor.kind != FactorGraph::Kind::pair && factor.penalty == hard_penalty;
}

}  // namespace

FeasibleSearch::FeasibleSearch(const FactorGraph& graph)
    : graph_(graph),
      is_open_(graph.value_count(), 1),
      supports_(graph.slot_count()),
      is_queued_(graph.factors().size(), 1) {
  for (const FactorGraph::Factor& factor : graph.factors()) {
    int spare = -factor.excess(factor.harmless_class() * factor.arity());
    for (const FactorGraph::Port& port : graph.ports(factor)) {
      for (int value = 0; value < graph.size_of(port.variable); ++value) {
        ++supports_[port.slot + graph.class_of(port, value)];
      }
      spare -= supports_[port.slot + factor.harmless_class()] == 0 ? 1 : 0;
    }
    queue_.push_back(static_cast<int>(spare_.size()));
    spare_.push_back(spare);
  }
  for (int variable = 0; variable < graph.variable_count(); ++variable) {
    open_counts_.push_back(graph.size_of(variable));
    for (int value = 0; value < graph.size_of(variable); ++value) {
      if (graph.scores_of(variable)[value] == minus_infinity) remove(variable, value);
    }
  }
  if (!propagate()) throw NoAssignment();
  trail_.clear();
}

void FeasibleSearch::remove(int variable, int value) {
  if (!is_open(variable, value)) return;
  is_open_[graph_.offset_of(variable) + value] = 0;
  trail_.push_back({variable, value});
  has_failed_ |= --open_counts_[variable] == 0;
  for (const int index : graph_.ports_of(variable)) {
    const FactorGraph::Port& port = graph_.port(index);
    const FactorGraph::Factor& factor = graph_.factors()[port.factor];
    const int lost = graph_.class_of(port, value);
    if (--supports_[port.slot + lost] > 0) continue;
    if (factor.kind != FactorGraph::Kind::pair) {
      if (lost != factor.harmless_class()) continue;
      --spare_[port.factor];
    }
    if (std::exchange(is_queued_[port.factor], 1) == 0) queue_.push_back(port.factor);
  }
}

void FeasibleSearch::undo_to(std::size_t mark) {
  for (; trail_.size() > mark; trail_.pop_back()) {
    const auto [variable, value] = trail_.back();
    is_open_[graph_.offset_of(variable) + value] = 1;
    ++open_counts_[variable];
    for (const int index : graph_.ports_of(variable)) {
      const FactorGraph::Port& port = graph_.port(index);
      const FactorGraph::Factor& factor = graph_.factors()[port.factor];
      const int regained = graph_.class_of(port, value);
      if (supports_[port.slot + regained]++ == 0 && factor.kind != FactorGraph::Kind::pair &&
          regained == factor.harmless_class()) {
        ++spare_[port.factor];
      }
    }
  }
}

void FeasibleSearch::remove_class(const FactorGraph::Port& port, int removed) {
  for (int value = 0; value < graph_.size_of(port.variable); ++value) {
    if (graph_.class_of(port, value) == removed) remove(port.variable, value);
  }
}

void FeasibleSearch::revise_pair(const FactorGraph::Factor& factor) {
  const FactorGraph::Table& table = graph_.table_of(factor);
  if (!table.forbids) return;
  for (const int side : {0, 1}) {
    const FactorGraph::Port& here = graph_.ports(factor)[side];
    const FactorGraph::Port& there = graph_.ports(factor)[1 - side];
    for (int own = 0; own < here.classes; ++own) {
      bool is_settled = supports_[here.slot + own] == 0;
      for (int other = 0; other < there.classes && !is_settled; ++other) {
        is_settled = supports_[there.slot + other] > 0 &&
                     (side == 0 ? table.at(own, other) : table.at(other, own)) > minus_infinity;
      }
      if (!is_settled) remove_class(here, own);
    }
  }
}

void FeasibleSearch::revise_count(int index) {
  const FactorGraph::Factor& factor = graph_.factors()[index];
  has_failed_ |= spare_[index] < 0;
  if (spare_[index] != 0) return;
  const int harmless = factor.harmless_class();
  for (const FactorGraph::Port& port : graph_.ports(factor)) {
    if (supports_[port.slot + harmless] > 0) remove_class(port, 1 - harmless);
  }
}

bool FeasibleSearch::propagate() {
  while (!queue_.empty()) {
    const int index = queue_.back();
    queue_.pop_back();
    is_queued_[index] = 0;
    const FactorGraph::Factor& factor = graph_.factors()[index];
    if (has_failed_) continue;
    if (factor.kind == FactorGraph::Kind::pair) revise_pair(factor);
    if (is_hard_count(factor)) revise_count(index);
  }
  return !std::exchange(has_failed_, false);
}

int FeasibleSearch::choose(int variable, const Guide& guide, const Assignment& values) {
  merits_.resize(graph_.size_of(variable));
  guide(variable, values, merits_);
  int best = -1;
  for (int value = 0; value < graph_.size_of(variable); ++value) {
    if (is_open(variable, value) && (best < 0 || merits_[value] > merits_[best])) best = value;
  }
  return best;
}

bool FeasibleSearch::find(const Guide& guide, Assignment& values) {
  int retreats_left = 10'000 + 10 * graph_.variable_count();
  undo_to(0);
  values.assign(graph_.variable_count(), 0);
  std::vector<std::size_t> marks(values.size());
  for (int variable = 0; variable < graph_.variable_count();) {
    values[variable] = choose(variable, guide, values);
    marks[variable] = trail_.size();
    for (int value = 0; value < graph_.size_of(variable); ++value) {
      if (value != values[variable]) remove(variable, value);
    }
    for (++variable; !propagate(); remove(variable, values[variable])) {
      if (variable-- == 0) throw NoAssignment();
      if (--retreats_left == 0) return false;
      undo_to(marks[variable]);
    }
  }
  return true;
}

}  // namespace trellis
