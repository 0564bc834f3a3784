#pragma once

#include <trellis/graph/factor_graph.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace trellis {

/// Turns a solver's preferences into an assignment that breaks no hard factor.
class FeasibleSearch {
 public:
  /// Fills in a merit for each value of `variable`. `earlier` holds the choices for all before it.
  using Guide =
      std::function<void(int variable, const Assignment& earlier, std::span<double> merits)>;

  /// `graph` must outlive the search. May throw NoAssignment.
  explicit FeasibleSearch(const FactorGraph& graph);

  /// False if it gave up. Throws NoAssignment if it has tried everything.
  bool find(const Guide& guide, Assignment& values);

 private:
  struct Removal {
    int variable = 0;
    int value = 0;
  };

  bool is_open(int variable, int value) const {
    return is_open_[graph_.offset_of(variable) + value] != 0;
  }
  int choose(int variable, const Guide& guide, const Assignment& values);
  void remove(int variable, int value);
  void remove_class(const FactorGraph::Port& port, int removed);
  void undo_to(std::size_t mark);
  bool propagate();
  void revise_pair(const FactorGraph::Factor& factor);
  void revise_count(int index);

  const FactorGraph& graph_;
  std::vector<std::uint8_t> is_open_;  // [values]
  std::vector<int> open_counts_;       // [variables]
  std::vector<int> supports_;          // [slots]: the open values in each class of each port
  std::vector<int> spare_;             // [factors]: how many more ports may go against a count
  std::vector<Removal> trail_;
  std::vector<int> queue_;
  std::vector<std::uint8_t> is_queued_;  // [factors]
  std::vector<double> merits_;
  bool has_failed_ = false;
};

}  // namespace trellis
