#pragma once

#include <trellis/lattice/beam.hpp>
#include <trellis/train/blackboard.hpp>

#include <optional>
#include <span>
#include <vector>

namespace trellis {

/// One sentence under a Blackboard, worked as a textbook works it. All scores are logs.
class Worksheet {
 public:
  using Row = Blackboard::Row;
  using Table = std::vector<Row>;  ///< [token][label]

  /// What greedy or a beam did.
  struct Search {
    /// The extensions at each token, best first. Those past the width are cut.
    std::vector<std::vector<Beam::Candidate>> steps;
    /// If it got stuck: the best path that it had, which is short or may not stop.
    Path path;
    bool is_stuck = false;
  };

  /// `is_local` makes each step's choices sum to 1, as a MEMM does. Throws NoPath if there is none.
  Worksheet(const Blackboard& board, std::span<const int> sentence, bool is_local = false);

  int tokens() const { return static_cast<int>(emissions_.size()); }
  int labels() const { return static_cast<int>(start_.size()); }
  const Row& start() const { return start_; }
  const Row& stop() const { return stop_; }
  const Table& emissions() const { return emissions_; }
  /// Minus the log of what the step out of each cell is divided by. Empty unless local.
  const Table& leave() const { return leave_; }

  /// Minus infinity for a path that does not reach the end.
  double score(std::span<const int> path) const;

  /// Viterbi's table. Like forward(), it leaves out stopping.
  const Table& best() const { return best_; }
  const std::vector<Path>& back_pointers() const { return back_pointers_; }
  Path best_path() const;
  /// Whether the path scores as well as Viterbi's.
  bool is_best(std::span<const int> path) const;
  /// Viterbi's path, and the next best.
  std::vector<Path> best_paths(int count) const;

  /// Width 1 is greedy. `extra` candidates from below the cut are listed too.
  Search search(int width, int extra = 0) const;
  /// The narrowest beam, up to `widest`, that finds a best path.
  std::optional<int> least_exact_width(int widest) const;
  /// The rank of the path's prefix at each token, for as long as the search lists it.
  static std::vector<int> ranks_of(const Search& search, std::span<const int> path);

  const Table& forward() const { return forward_; }
  const Table& backward() const { return backward_; }
  double log_partition() const { return log_partition_; }
  double marginal(int token, int label) const;
  double pair_marginal(int token, int previous, int label) const;

  /// The same scores as floats, for the algorithms that need no more.
  const Lattice& lattice() const { return lattice_; }

 private:
  /// Start or transition, and emission. The first token ignores `previous`.
  double step(int token, int previous, int label) const;
  void normalize();
  void fill_tables();

  Row start_;
  std::vector<Row> transitions_;
  Table emissions_;
  Table leave_;
  Row stop_;
  Lattice lattice_;

  Table best_;
  std::vector<Path> back_pointers_;
  Table forward_;
  Table backward_;
  double log_partition_ = 0;
};

}  // namespace trellis
