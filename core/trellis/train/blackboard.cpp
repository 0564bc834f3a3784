// One step of learning on tables small enough to check by hand. Both steps count the parts of
// paths on the sentence's lattice, and carry those counts back to the cells that the parts came
// from: Baum-Welch the expected counts, and the perceptron gold's less its own guess's.
#include <trellis/train/blackboard.hpp>

#include <trellis/base/format.hpp>
#include <trellis/lattice/marginals.hpp>
#include <trellis/lattice/viterbi.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace trellis {
namespace {

void check_board_row(const Blackboard::Row& row, int size, std::string_view what) {
  if (std::ssize(row) != size) {
    throw Error(fmt::format("{} must have {} numbers, not {}", what, size, row.size()));
  }
  // Far inside the range of a float, so that no sum along a path leaves it.
  constexpr double greatest = 1e20;
  for (const double score : row) {
    if (score == minus_infinity || std::abs(score) <= greatest) continue;
    throw Error(fmt::format("{} has a number that is too large, or a negative probability", what));
  }
}

void check_board_table(const std::vector<Blackboard::Row>& table, int rows, int columns,
                       std::string_view what) {
  if (std::ssize(table) != rows) {
    throw Error(fmt::format("{} must have a row for each of the {} labels", what, rows));
  }
  for (const Blackboard::Row& row : table) {
    check_board_row(row, columns, fmt::format("each row of {}", what));
  }
}

/// Adds each part of `counts`, a lattice of `sentence`, to the cell of `board` that it came from.
void add_to_board(const Lattice& counts, std::span<const int> sentence, Blackboard& board) {
  board.start.resize(counts.labels());
  for (int label = 0; label < counts.labels(); ++label) {
    board.start[label] += counts.start()[label];
    if (!board.stop.empty()) board.stop[label] += counts.stop()[label];
    for (int next = 0; next < counts.labels(); ++next) {
      board.transitions[label][next] += counts.pair(1, label, next);
    }
    for (int token = 0; token < counts.tokens(); ++token) {
      board.emissions[label][sentence[token]] += counts.node(token)[label];
    }
  }
}

double sum_of_row(const Blackboard::Row& row) { return std::reduce(row.begin(), row.end()); }

void set_log_shares(const Blackboard::Row& counts, double total, Blackboard::Row& row) {
  if (total <= 0) return;
  row.resize(counts.size());
  std::ranges::transform(counts, row.begin(),
                         [=](double count) { return std::log(count / total); });
}

}  // namespace

void Blackboard::check(int labels, int words) const {
  if (labels == 0) throw Error("there must be at least one label");
  if (!start.empty()) check_board_row(start, labels, "start");
  if (!stop.empty()) check_board_row(stop, labels, "stop");
  check_board_table(transitions, labels, labels, "transitions");
  check_board_table(emissions, labels, words, "emissions");
}

void Blackboard::fill(std::span<const int> sentence, Lattice& lattice) const {
  lattice.reset(static_cast<int>(sentence.size()), static_cast<int>(transitions.size()));
  std::ranges::copy(start, lattice.start());
  std::ranges::copy(stop, lattice.stop());
  for (int label = 0; label < lattice.labels(); ++label) {
    std::ranges::copy(transitions[label], &lattice.pair(1, label, 0));
    for (int token = 0; token < lattice.tokens(); ++token) {
      lattice.node(token)[label] = static_cast<float>(emissions[label][sentence[token]]);
    }
  }
}

double Blackboard::log_likelihood(std::span<const std::vector<int>> sentences) const {
  Lattice lattice;
  LogForwardBackward sums;
  double total = 0;
  for (const std::vector<int>& sentence : sentences) {
    fill(sentence, lattice);
    sums.run(lattice);
    total += sums.log_partition();
  }
  return total;
}

void Blackboard::reestimate(std::span<const std::vector<int>> sentences) {
  const std::size_t labels = transitions.size();
  Blackboard counts{.transitions = std::vector(labels, Row(labels)),
                    .emissions = std::vector(labels, Row(emissions[0].size())),
                    .stop = Row(stop.size())};
  Lattice lattice;
  Lattice expected;
  Marginals marginals;
  for (const std::vector<int>& sentence : sentences) {
    fill(sentence, lattice);
    marginals.compute(lattice);
    expected.reset_as_gradient_of(lattice);
    marginals.add_expectations(lattice, 1, expected);
    add_to_board(expected, sentence, counts);
  }

  set_log_shares(counts.start, sum_of_row(counts.start), start);
  for (std::size_t label = 0; label < labels; ++label) {
    // Stopping is one of the ways to leave a label.
    const double stops = stop.empty() ? 0 : counts.stop[label];
    const double departures = sum_of_row(counts.transitions[label]) + stops;
    set_log_shares(counts.transitions[label], departures, transitions[label]);
    if (!stop.empty() && departures > 0) stop[label] = std::log(stops / departures);
    set_log_shares(counts.emissions[label], sum_of_row(counts.emissions[label]), emissions[label]);
  }
}

Path Blackboard::correct(std::span<const int> sentence, std::span<const int> gold) {
  if (gold.size() != sentence.size()) {
    throw Error(fmt::format("gold has {} labels for {} tokens", gold.size(), sentence.size()));
  }
  Lattice lattice;
  fill(sentence, lattice);
  Path guess;
  Viterbi().decode(lattice, guess);
  Lattice change;
  change.reset_as_gradient_of(lattice);
  change.add_to_path(gold, 1);
  change.add_to_path(guess, -1);
  add_to_board(change, sentence, *this);
  return guess;
}

}  // namespace trellis
