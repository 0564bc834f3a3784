// A factor graph as an integer linear program (Roth and Yih 2005). There is a 0-or-1 column for
// each value of each variable, and one for each cell of each pair factor; what is forbidden gets
// none. The rows say that
//
//     a variable takes one value;
//     a pair's cells in one row or column of its table sum to the values in that class;
//     a count is within its bound, give or take a column of slack that pays the penalty.
//
// Once the values are whole numbers the cells must be, so only the values are branched on.
#include <trellis/graph/ilp.hpp>

#include <trellis/base/format.hpp>
#include <trellis/graph/feasible_search.hpp>
#include <trellis/graph/integer_solver.hpp>

namespace trellis {
namespace {

class ProgramWriter {
 public:
  ProgramWriter(const FactorGraph& graph, const IlpOptions& options)
      : graph_(graph), program_{.seconds = options.seconds} {
    for (int variable = 0; variable < graph.variable_count(); ++variable) {
      begin_row(1, 1);
      for (const float score : graph.scores_of(variable)) {
        value_columns_.push_back(add_column(score, 1, true));
        add_entry(value_columns_.back(), 1);
      }
    }
    for (const FactorGraph::Factor& factor : graph.factors()) {
      if (factor.kind == FactorGraph::Kind::pair) {
        add_pair(factor);
      } else {
        add_count(factor);
      }
    }
  }

  const IntegerProgram& program() const { return program_; }

  Assignment read(const std::vector<double>& columns) const {
    Assignment values(graph_.variable_count());
    for (int variable = 0; variable < graph_.variable_count(); ++variable) {
      for (int value = 0; value < graph_.size_of(variable); ++value) {
        const int column = value_columns_[graph_.offset_of(variable) + value];
        if (column != no_column && columns[column] > 0.5) values[variable] = value;
      }
    }
    return values;
  }

 private:
  static constexpr int no_column = -1;

  int add_column(double gain, double ceiling, bool is_integer) {
    if (gain == minus_infinity) return no_column;
    if (program_.gains.size() == limits::ilp_columns) {
      throw Error(
          fmt::format("the decoder ilp takes at most {} unknowns, about tokens times labels "
                      "squared; use the decoder dual",
                      limits::ilp_columns));
    }
    program_.gains.push_back(gain);
    program_.ceilings.push_back(ceiling);
    program_.is_integer.push_back(is_integer ? 1 : 0);
    return static_cast<int>(program_.gains.size()) - 1;
  }

  void begin_row(double lower, double upper) {
    program_.lower_limits.push_back(lower);
    program_.upper_limits.push_back(upper);
    program_.row_starts.push_back(static_cast<int>(program_.entry_columns.size()));
  }

  // HiGHS wants a column once in a row, and a count may list a variable twice.
  void add_entry(int column, double weight) {
    if (column == no_column) return;
    last_entries_.resize(program_.gains.size(), -1);
    if (last_entries_[column] < program_.row_starts.back()) {
      last_entries_[column] = static_cast<int>(program_.entry_columns.size());
      program_.entry_columns.push_back(column);
      program_.entry_weights.push_back(0);
    }
    program_.entry_weights[last_entries_[column]] += weight;
  }

  void add_class(const FactorGraph::Port& port, int wanted, double weight) {
    for (int value = 0; value < graph_.size_of(port.variable); ++value) {
      if (graph_.class_of(port, value) != wanted) continue;
      add_entry(value_columns_[graph_.offset_of(port.variable) + value], weight);
    }
  }

  void add_pair(const FactorGraph::Factor& factor) {
    const FactorGraph::Table& table = graph_.table_of(factor);
    cells_.clear();
    for (const float score : table.scores) cells_.push_back(add_column(score, 1, false));
    for (int row = 0; row < table.rows; ++row) {
      begin_row(0, 0);
      add_class(graph_.ports(factor)[0], row, -1);
      for (int column = 0; column < table.columns; ++column) {
        add_entry(cells_[row * table.columns + column], 1);
      }
    }
    for (int column = 0; column < table.columns; ++column) {
      begin_row(0, 0);
      add_class(graph_.ports(factor)[1], column, -1);
      for (int row = 0; row < table.rows; ++row) add_entry(cells_[row * table.columns + column], 1);
    }
  }

  void add_count(const FactorGraph::Factor& factor) {
    const double sign = factor.kind == FactorGraph::Kind::at_most ? 1 : -1;
    begin_row(minus_infinity, sign * factor.bound);
    for (const FactorGraph::Port& port : graph_.ports(factor)) add_class(port, 1, sign);
    add_entry(add_column(-factor.penalty, hard_penalty, false), -1);
  }

  const FactorGraph& graph_;
  IntegerProgram program_;
  std::vector<int> value_columns_;  // [values]
  std::vector<int> last_entries_;   // [columns]
  std::vector<int> cells_;
};

}  // namespace

GraphSolution solve_by_ilp(const FactorGraph& graph, const IlpOptions& options) {
  integer_solver().require();
  const ProgramWriter writer(graph, options);
  const FeasibleSearch refutes_the_obvious(graph);  // HiGHS calls a program with no columns empty.
  GraphSolution solution{.is_certified = true, .has_converged = true};
  if (graph.variable_count() > 0) {
    const std::optional<std::vector<double>> columns = integer_solver().solve(writer.program());
    if (!columns) throw NoAssignment();
    solution.values = writer.read(*columns);
  }
  solution.score = solution.bound = graph.score(solution.values);
  solution.trace.push_back({solution.score, solution.bound});
  return solution;
}

}  // namespace trellis
