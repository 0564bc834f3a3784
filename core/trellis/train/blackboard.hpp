#pragma once

#include <trellis/lattice/lattice.hpp>

#include <span>
#include <vector>

namespace trellis {

/// A model as an exam or a blackboard gives it: a few small tables of log scores, typed by hand.
/// Sentences are lists of indices into its words.
struct Blackboard {
  using Row = std::vector<double>;

  Row start;                     ///< [label], or empty for zeros.
  std::vector<Row> transitions;  ///< [previous][label]
  std::vector<Row> emissions;    ///< [label][word]
  Row stop;                      ///< [label], or empty for a model that has no such scores.

  /// Throws unless the tables fit these counts, and hold no score that a lattice cannot.
  void check(int labels, int words) const;

  /// Replaces `lattice` with the sentence's.
  void fill(std::span<const int> sentence, Lattice& lattice) const;

  /// For an HMM: the log of the probability of all the sentences.
  double log_likelihood(std::span<const std::vector<int>> sentences) const;

  /// Tables of the same sizes, to count in.
  Blackboard zeros() const;
  /// Adds `amount` to each cell that the path uses, each time that it does.
  void add_to_path(std::span<const int> path, std::span<const int> sentence, double amount);
  /// How often the sentences' paths are expected to use each cell.
  Blackboard expected_counts(std::span<const std::vector<int>> sentences) const;
  /// Makes these an HMM's tables, by maximum likelihood. A row that has no counts stays as it is.
  void estimate(const Blackboard& counts);

  /// One step of Baum-Welch.
  void reestimate(std::span<const std::vector<int>> sentences) {
    estimate(expected_counts(sentences));
  }

  /// One step of the perceptron: adds 1 to each part of `gold`, and takes 1 from each part of
  /// Viterbi's path, which it returns.
  Path correct(std::span<const int> sentence, std::span<const int> gold);
};

}  // namespace trellis
