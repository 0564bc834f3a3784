// The algorithms as a student works them on paper (Rabiner 1989), with a the transitions and b the
// emissions:
//
//     v[t][j] = max over i of (v[t-1][i] a[i][j]) b[j][t]     best = max over j of v[T][j] stop[j]
//     α[t][j] = sum over i of (α[t-1][i] a[i][j]) b[j][t]     Z    = sum over j of α[T][j] stop[j]
//     β[t][i] = sum over j of (a[i][j] b[j][t+1] β[t+1][j])   β[T][i] = stop[i]
//
// The decoders in lattice/ serve trained models, and differ in ways that would mark homework wrong.
// Here stopping is a step of its own, after the last word. Greedy and beam never look ahead, so a
// zero can leave them stuck. Numbers are doubles, so that every printed digit is right. And
// products that are equal on paper are ties, which go to the first label.
#include <trellis/train/worksheet.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/lattice/log_forward_backward.hpp>
#include <trellis/lattice/nbest.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace trellis {
namespace {

/// A score without the noise by which log 0.6 + log 0.1 differs from log 0.3 + log 0.2.
double on_paper(double score) { return std::round(score * 1e10); }

int first_maximum(const Worksheet::Row& scores) {
  return static_cast<int>(std::ranges::max_element(scores, {}, on_paper) - scores.begin());
}

/// The row of score(0) to score(count - 1).
template <typename Score>
Worksheet::Row row_of_scores(std::size_t count, Score score) {
  Worksheet::Row row(count);
  for (int index = 0; index < std::ssize(row); ++index) row[index] = score(index);
  return row;
}

}  // namespace

Worksheet::Worksheet(const Blackboard& board, std::span<const int> sentence, bool is_local)
    : start_(board.start), transitions_(board.transitions), stop_(board.stop) {
  start_.resize(transitions_.size());
  stop_.resize(transitions_.size());
  board.fill(sentence, lattice_);
  for (const int word : sentence) {
    emissions_.push_back(row_of_scores(labels(), [&](int j) { return board.emissions[j][word]; }));
  }
  if (sentence.empty()) return;
  if (is_local) normalize();
  fill_tables();
}

double Worksheet::step(int token, int previous, int label) const {
  if (token == 0) return start_[label] + emissions_[0][label];
  const double leave = leave_.empty() ? 0 : leave_[token - 1][previous];
  return transitions_[previous][label] + emissions_[token][label] + leave;
}

// A MEMM has no step for stopping, so those weights count with the last word's choices.
void Worksheet::normalize() {
  leave_.assign(tokens(), Row(labels()));
  const auto log_sum_after = [&](int token, int i) {
    const double sum = log_sum_exp(row_of_scores(labels(), [&](int j) {
      return step(token, i, j) + (token + 1 < tokens() ? 0 : stop_[j]);
    }));
    return sum > minus_infinity ? sum : 0;  // A dead end is forbidden already.
  };
  const double first = log_sum_after(0, 0);
  for (double& score : start_) score -= first;
  std::ranges::copy(start_, lattice_.start());
  lattice_.add_leave();
  for (int t = 1; t < tokens(); ++t) {
    leave_[t - 1] = row_of_scores(labels(), [&](int i) { return -log_sum_after(t, i); });
    std::ranges::copy(leave_[t - 1], lattice_.leave(t - 1));
  }
}

void Worksheet::fill_tables() {
  best_.assign(tokens(), row_of_scores(labels(), [&](int j) { return step(0, 0, j); }));
  forward_ = best_;
  back_pointers_.assign(tokens(), Path(labels(), -1));
  for (int t = 1; t < tokens(); ++t) {
    for (int j = 0; j < labels(); ++j) {
      const auto ways_in = [&](const Table& table) {
        return row_of_scores(labels(), [&](int i) { return table[t - 1][i] + step(t, i, j); });
      };
      const Row ways = ways_in(best_);
      back_pointers_[t][j] = first_maximum(ways);
      best_[t][j] = ways[back_pointers_[t][j]];
      forward_[t][j] = log_sum_exp(ways_in(forward_));
    }
  }
  log_partition_ =
      log_sum_exp(row_of_scores(labels(), [&](int j) { return forward_.back()[j] + stop_[j]; }));
  if (log_partition_ == minus_infinity) throw NoPath();

  backward_.assign(tokens(), stop_);
  for (int t = tokens() - 1; t > 0; --t) {
    for (int i = 0; i < labels(); ++i) {
      backward_[t - 1][i] = log_sum_exp(
          row_of_scores(labels(), [&](int j) { return step(t, i, j) + backward_[t][j]; }));
    }
  }
}

double Worksheet::score(std::span<const int> path) const {
  if (std::ssize(path) < tokens()) return minus_infinity;
  double total = 0;
  for (int t = 0; t < tokens(); ++t) total += step(t, t > 0 ? path[t - 1] : 0, path[t]);
  return path.empty() ? total : total + stop_[path.back()];
}

Path Worksheet::best_path() const {
  Path path(tokens());
  if (path.empty()) return path;
  path.back() =
      first_maximum(row_of_scores(labels(), [&](int j) { return best_.back()[j] + stop_[j]; }));
  for (int t = tokens() - 1; t > 0; --t) path[t - 1] = back_pointers_[t][path[t]];
  return path;
}

bool Worksheet::is_best(std::span<const int> path) const {
  return on_paper(score(path)) >= on_paper(score(best_path()));
}

std::vector<Path> Worksheet::best_paths(int count) const {
  std::vector<Path> paths = trellis::best_paths(lattice_, count);
  // Floats may have put another of several tied paths first.
  const Path best = best_path();
  if (std::erase(paths, best) == 0) paths.pop_back();
  std::ranges::stable_sort(paths, std::greater(),
                           [&](const Path& path) { return on_paper(score(path)); });
  paths.insert(paths.begin(), best);
  return paths;
}

Worksheet::Search Worksheet::search(int width, int extra) const {
  if (width < 1 || width > limits::beam_width) {
    throw Error(fmt::format("the beam's width must be from 1 to {}", limits::beam_width));
  }
  check_lattice_size(tokens(), width + extra, "paths on the beam");
  Search search;
  std::vector<Beam::Candidate> kept(1);  // The empty path.
  for (int t = 0; t < tokens() && !search.is_stuck; ++t) {
    std::vector<Beam::Candidate> ranked;
    for (int j = 0; j < labels(); ++j) {
      for (int parent = 0; parent < std::ssize(kept); ++parent) {
        const double score = kept[parent].score + step(t, kept[parent].label, j);
        if (score > minus_infinity) ranked.push_back({score, j, parent});
      }
    }
    std::ranges::stable_sort(ranked, std::greater(),
                             [](const Beam::Candidate& one) { return on_paper(one.score); });
    ranked.resize(std::min<std::size_t>(ranked.size(), width + extra));
    search.is_stuck = ranked.empty();
    if (search.is_stuck) break;
    kept.assign(ranked.begin(), ranked.begin() + std::min<int>(std::ssize(ranked), width));
    search.steps.push_back(std::move(ranked));
  }

  int rank = 0;
  if (!search.is_stuck) {
    const Row ends = row_of_scores(
        kept.size(), [&](int index) { return kept[index].score + stop_[kept[index].label]; });
    rank = first_maximum(ends);
    search.is_stuck = tokens() > 0 && ends[rank] == minus_infinity;
  }
  search.path.resize(search.steps.size());
  for (auto t = std::ssize(search.path) - 1; t >= 0; --t) {
    search.path[t] = search.steps[t][rank].label;
    rank = search.steps[t][rank].parent;
  }
  search.steps.resize(tokens());
  return search;
}

std::optional<int> Worksheet::least_exact_width(int widest) const {
  for (int width = 1; width <= widest; ++width) {
    if (is_best(search(width).path)) return width;
  }
  return std::nullopt;
}

std::vector<int> Worksheet::ranks_of(const Search& search, std::span<const int> path) {
  std::vector<int> ranks;
  for (const int label : path) {
    const int parent = ranks.empty() ? 0 : ranks.back();
    const auto& step = search.steps[ranks.size()];
    const auto found = std::ranges::find(step, std::pair(parent, label), [](const auto& one) {
      return std::pair(one.parent, one.label);
    });
    if (found == step.end()) break;
    ranks.push_back(static_cast<int>(found - step.begin()));
  }
  return ranks;
}

double Worksheet::marginal(int token, int label) const {
  return std::exp(forward_[token][label] + backward_[token][label] - log_partition_);
}

double Worksheet::pair_marginal(int token, int previous, int label) const {
  return std::exp(forward_[token - 1][previous] + step(token, previous, label) +
                  backward_[token][label] - log_partition_);
}

}  // namespace trellis
