#pragma once

#include <trellis/lattice/lattice.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace trellis {

/// A value for each variable.
using Assignment = std::vector<int>;

/// The penalty of a factor that may not be broken.
inline constexpr double hard_penalty = std::numeric_limits<double>::infinity();

/// Thrown by a solver that has proved every assignment forbidden.
class NoAssignment : public Error {
 public:
  NoAssignment() : Error("no assignment is possible: each one breaks a hard factor") {}
};

/// Discrete variables, and factors that score them. An assignment scores the sum of its variables'
/// own scores and of all factors; minus infinity forbids.
///
/// A factor sees each of its variables through a port, which may sort the values into classes:
/// B-PER and I-PER into PER, say. Solvers then work on the classes, which are fewer.
class FactorGraph {
 public:
  /// The grouping in which each value is a class of its own.
  static constexpr int ungrouped = -1;

  /// A variable, as a factor is to see it.
  struct View {
    int variable = 0;
    int grouping = ungrouped;
  };

  struct Port {
    int variable = 0;
    int grouping = ungrouped;
    int factor = 0;
    int classes = 0;
    std::size_t slot = 0;  ///< Of its class 0, in an array that has slot_count() entries.
  };

  struct Table {
    int rows = 0;
    int columns = 0;
    std::vector<float> scores;  ///< [rows][columns]
    bool forbids = false;       ///< Whether any score is minus infinity.

    float at(int row, int column) const { return scores[row * columns + column]; }
  };

  enum class Kind : std::uint8_t { pair, at_least, at_most };

  /// A pair factor looks its two classes up in a table. A count factor counts its ports that are in
  /// class 1, and charges `penalty` for each by which they miss `bound`.
  struct Factor {
    Kind kind = Kind::pair;
    int first_port = 0;
    int end_port = 0;
    int table = 0;
    int bound = 0;
    double penalty = 0;

    int arity() const { return end_port - first_port; }
    /// By how many `count` misses the bound; below 0 if it has room to spare.
    int excess(int count) const { return kind == Kind::at_most ? count - bound : bound - count; }
    /// The class in which a port helps to meet a count.
    int harmless_class() const { return kind == Kind::at_least ? 1 : 0; }
    double count_score(int count) const { return excess(count) > 0 ? -penalty * excess(count) : 0; }
  };

  // Each of these returns the index of what it adds, and throws on parts that do not fit.

  /// A variable with a value for each score.
  int add_variable(std::span<const float> scores);
  /// `class_of` has a class, from 0, for each value.
  int add_grouping(std::vector<int> class_of);
  /// Any number of pair factors may share a table.
  int add_table(int rows, int columns, std::vector<float> scores);
  int add_pair(View first, View second, int table);
  int add_count(Kind kind, int bound, std::span<const View> views, double penalty = hard_penalty);
  /// A variable for each token and a pair factor for each step, such that assignments score as
  /// paths do. Returns the first token's variable.
  int add_lattice(const Lattice& lattice);

  int variable_count() const { return static_cast<int>(ports_of_.size()); }
  int size_of(int variable) const { return static_cast<int>(scores_of(variable).size()); }
  std::span<const float> scores_of(int variable) const {
    return {scores_.data() + offsets_[variable], scores_.data() + offsets_[variable + 1]};
  }
  /// Of the variable's value 0, in an array that has value_count() entries.
  std::size_t offset_of(int variable) const { return offsets_[variable]; }
  std::size_t value_count() const { return scores_.size(); }
  std::size_t slot_count() const { return slots_; }

  std::span<const Factor> factors() const { return factors_; }
  const Table& table_of(const Factor& factor) const { return tables_[factor.table]; }
  const Port& port(int index) const { return ports_[index]; }
  std::span<const Port> ports(const Factor& factor) const {
    return {ports_.data() + factor.first_port, ports_.data() + factor.end_port};
  }
  /// The indices of the ports through which factors see a variable.
  std::span<const int> ports_of(int variable) const { return ports_of_[variable]; }
  int class_of(const Port& port, int value) const {
    return port.grouping == ungrouped ? value : groupings_[port.grouping][value];
  }
  int class_in(const Port& port, const Assignment& values) const {
    return class_of(port, values[port.variable]);
  }

  /// How many of a count factor's ports are in class 1.
  int count(const Factor& factor, const Assignment& values) const;
  double score(const Factor& factor, const Assignment& values) const;
  double score(const Assignment& values) const;

 private:
  void check_view(View view, int classes) const;
  void add_port(View view, int classes);

  std::vector<float> scores_;
  std::vector<std::size_t> offsets_{0};
  std::vector<std::vector<int>> ports_of_;
  std::vector<std::vector<int>> groupings_;
  std::vector<Table> tables_;
  std::vector<Port> ports_;
  std::vector<Factor> factors_;
  std::size_t slots_ = 0;
};

/// What a solver found, and what it can promise.
struct GraphSolution {
  /// The best score so far, and the least upper bound so far.
  struct Step {
    double score = minus_infinity;
    double bound = std::numeric_limits<double>::infinity();
  };

  /// The best assignment that it met. If it met none that is allowed, `score` is minus infinity.
  Assignment values;
  double score = minus_infinity;
  /// No assignment scores more. Infinity from a solver that gives no bound.
  double bound = std::numeric_limits<double>::infinity();
  bool is_certified = false;   ///< Whether `score` has reached `bound`, and so is the best.
  bool has_converged = false;  ///< Whether the solver came to rest, and was not cut short.
  std::vector<Step> trace;     ///< After each iteration.

  bool is_found() const { return score > minus_infinity; }
  /// Keeps `candidate` if it is the best yet.
  void offer(const Assignment& candidate, double candidate_score);
};

}  // namespace trellis
