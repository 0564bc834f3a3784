#include <trellis/graph/factor_graph.hpp>

#include <trellis/base/format.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

void check_graph_scores(std::span<const float> scores) {
  const auto is_score = [](float score) { return score < hard_penalty; };  // False for NaN.
  if (scores.empty() || !std::ranges::all_of(scores, is_score)) {
    throw Error("a variable or table needs one or more scores, each finite or minus infinity");
  }
}

}  // namespace

int FactorGraph::add_variable(std::span<const float> scores) {
  check_graph_scores(scores);
  scores_.insert(scores_.end(), scores.begin(), scores.end());
  offsets_.push_back(scores_.size());
  ports_of_.emplace_back();
  return variable_count() - 1;
}

int FactorGraph::add_grouping(std::vector<int> class_of) {
  groupings_.push_back(std::move(class_of));
  return static_cast<int>(groupings_.size()) - 1;
}

int FactorGraph::add_table(int rows, int columns, std::vector<float> scores) {
  check_graph_scores(scores);
  if (rows < 1 || std::ssize(scores) != std::ptrdiff_t{rows} * columns) {
    throw Error(fmt::format("a table of {} by {} has {} scores", rows, columns, scores.size()));
  }
  const bool forbids = std::ranges::count(scores, minus_infinity) > 0;
  tables_.push_back({rows, columns, std::move(scores), forbids});
  return static_cast<int>(tables_.size()) - 1;
}

void FactorGraph::check_view(View view, int classes) const {
  if (view.variable < 0 || view.variable >= variable_count() || view.grouping < ungrouped ||
      view.grouping >= std::ssize(groupings_)) {
    throw Error("a factor names a variable or a grouping that the graph does not have");
  }
  const int size = size_of(view.variable);
  const auto is_class = [classes](int index) { return index >= 0 && index < classes; };
  const bool fits = view.grouping == ungrouped
                        ? size == classes
                        : std::ssize(groupings_[view.grouping]) == size &&
                              std::ranges::all_of(groupings_[view.grouping], is_class);
  if (fits) return;
  throw Error(
      fmt::format("the {} values of variable {} do not fall into the {} classes of its factor",
                  size, view.variable, classes));
}

void FactorGraph::add_port(View view, int classes) {
  ports_of_[view.variable].push_back(static_cast<int>(ports_.size()));
  ports_.push_back(
      {view.variable, view.grouping, static_cast<int>(factors_.size()), classes, slots_});
  slots_ += classes;
}

int FactorGraph::add_pair(View first, View second, int table) {
  if (table < 0 || table >= std::ssize(tables_) || first.variable == second.variable) {
    throw Error("a pair factor needs a table of the graph's, and two different variables");
  }
  check_view(first, tables_[table].rows);
  check_view(second, tables_[table].columns);
  const int first_port = static_cast<int>(ports_.size());
  add_port(first, tables_[table].rows);
  add_port(second, tables_[table].columns);
  factors_.push_back({Kind::pair, first_port, first_port + 2, table});
  return static_cast<int>(factors_.size()) - 1;
}

int FactorGraph::add_count(Kind kind, int bound, std::span<const View> views, double penalty) {
  if (kind == Kind::pair || bound < 0 || !(penalty >= 0)) {
    throw Error("a count factor is at_least or at_most, with a bound and a penalty from 0 up");
  }
  for (const View view : views) check_view(view, 2);
  const int first_port = static_cast<int>(ports_.size());
  for (const View view : views) add_port(view, 2);
  factors_.push_back({kind, first_port, static_cast<int>(ports_.size()), 0, bound, penalty});
  return static_cast<int>(factors_.size()) - 1;
}

int FactorGraph::add_lattice(const Lattice& lattice) {
  const int first = variable_count();
  const int labels = lattice.labels();
  Floats buffer(lattice.stride());
  int table = 0;
  for (int token = 0; token < lattice.tokens(); ++token) {
    add_variable({lattice.unary(token, buffer.data()), static_cast<std::size_t>(labels)});
    if (token == 0) continue;
    if (token <= lattice.pair_count()) {
      std::vector<float> scores;
      for (int previous = 0; previous < labels; ++previous) {
        const float* row = lattice.pair(token) + previous * lattice.stride();
        scores.insert(scores.end(), row, row + labels);
      }
      table = add_table(labels, labels, std::move(scores));
    }
    add_pair({first + token - 1}, {first + token}, table);
  }
  return first;
}

int FactorGraph::count(const Factor& factor, const Assignment& values) const {
  int total = 0;
  for (const Port& each : ports(factor)) total += class_in(each, values);
  return total;
}

double FactorGraph::score(const Factor& factor, const Assignment& values) const {
  if (factor.kind != Kind::pair) return factor.count_score(count(factor, values));
  const std::span<const Port> ends = ports(factor);
  return table_of(factor).at(class_in(ends[0], values), class_in(ends[1], values));
}

double FactorGraph::score(const Assignment& values) const {
  double total = 0;
  for (int variable = 0; variable < variable_count(); ++variable) {
    total += scores_of(variable)[values[variable]];
  }
  for (const Factor& factor : factors_) total += score(factor, values);
  return total;
}

void GraphSolution::offer(const Assignment& candidate, double candidate_score) {
  if (!(candidate_score > score)) return;
  values = candidate;
  score = candidate_score;
}

}  // namespace trellis
