// One step of learning on tables small enough to check by hand. Both steps count how often paths
// use each cell: Baum-Welch the expected counts, and the perceptron gold's less its own guess's.
#include <trellis/train/blackboard.hpp>

#include <trellis/base/format.hpp>
#include <trellis/train/worksheet.hpp>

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

/// Adds to each cell of `counts` how often the sentence's paths are expected to use it.
void add_expected_uses(const Worksheet& sheet, std::span<const int> sentence, Blackboard& counts) {
  for (int token = 0; token < sheet.tokens(); ++token) {
    for (int label = 0; label < sheet.labels(); ++label) {
      const double share = sheet.marginal(token, label);
      counts.emissions[label][sentence[token]] += share;
      if (token == 0) counts.start[label] += share;
      if (token + 1 == sheet.tokens() && !counts.stop.empty()) counts.stop[label] += share;
      for (int previous = 0; token > 0 && previous < sheet.labels(); ++previous) {
        counts.transitions[previous][label] += sheet.pair_marginal(token, previous, label);
      }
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
  double total = 0;
  for (const std::vector<int>& sentence : sentences) {
    total += Worksheet(*this, sentence).log_partition();
  }
  return total;
}

Blackboard Blackboard::zeros() const {
  const std::size_t labels = transitions.size();
  return {.start = Row(labels),
          .transitions = std::vector(labels, Row(labels)),
          .emissions = std::vector(labels, Row(emissions[0].size())),
          .stop = Row(stop.size())};
}

void Blackboard::add_to_path(std::span<const int> path, std::span<const int> sentence,
                             double amount) {
  start.resize(transitions.size());
  for (std::size_t token = 0; token < path.size(); ++token) {
    (token == 0 ? start : transitions[path[token - 1]])[path[token]] += amount;
    emissions[path[token]][sentence[token]] += amount;
  }
  if (!path.empty() && !stop.empty()) stop[path.back()] += amount;
}

Blackboard Blackboard::expected_counts(std::span<const std::vector<int>> sentences) const {
  Blackboard counts = zeros();
  for (const std::vector<int>& sentence : sentences) {
    add_expected_uses(Worksheet(*this, sentence), sentence, counts);
  }
  return counts;
}

void Blackboard::estimate(const Blackboard& counts) {
  const std::size_t labels = transitions.size();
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
  Path guess = Worksheet(*this, sentence).best_path();
  add_to_path(gold, sentence, 1);
  add_to_path(guess, sentence, -1);
  return guess;
}

}  // namespace trellis
