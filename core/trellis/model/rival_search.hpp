#pragma once

#include <trellis/lattice/viterbi.hpp>

#include <optional>
#include <vector>

namespace trellis {

/// Finds, for any token, the best path that gives it another label than the best path does.
class RivalSearch {
 public:
  /// The stretch of tokens where a rival differs from the best path, and its whole score. The
  /// stretch is empty if the token can have no other label.
  struct Rival {
    int begin = 0;
    int end = 0;
    double score = minus_infinity;
  };

  /// `path` must outlive it.
  RivalSearch(Lattice lattice, const Path& path);

  /// Writes the rival's labels over that stretch of `labels`. With `wanted`, it is the best path
  /// that has that label at `token`, unless the best path has it too.
  Rival through(int token, std::optional<int> wanted, Path& labels) const;

 private:
  void fill_suffixes(int token);
  double suffix(int token, int label) const {
    return suffixes_[static_cast<std::size_t>(token) * lattice_.labels() + label];
  }
  int best_next(int token, int label) const;
  double step_of(const Path& path, int token) const {
    return lattice_.step_score(token, token > 0 ? path[token - 1] : 0, path[token]);
  }

  Lattice lattice_;
  const Path& path_;
  Viterbi viterbi_;
  PairSummary pairs_;
  std::vector<double> suffixes_;  // [tokens][labels]: the best score of the steps after a cell
  std::vector<double> before_;    // [tokens + 1]: the path's steps before a token
  std::vector<double> after_;     // [tokens + 2]: its steps from a token on
};

}  // namespace trellis
