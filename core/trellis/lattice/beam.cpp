// Beam search. Each kept path (a hypothesis) is extended by each label, and the best `width`
// extensions are kept. Paths that end in the same label are not merged (that step is what makes
// Viterbi exact), so even a width equal to the label count can lose the best path.
//
// The one look ahead is at masks, never at scores: a label from which no legal path leads on is not
// a candidate, so that the search cannot run into a dead end before a pin.
#include <trellis/lattice/beam.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>
#include <tuple>

namespace trellis {
namespace {

bool ranks_above(const Beam::Candidate& a, const Beam::Candidate& b) {
  return std::tie(b.score, a.label, a.parent) < std::tie(a.score, b.label, b.parent);
}

}  // namespace

void Reachability::compute(const Lattice& lattice) {
  labels_ = lattice.labels();
  open_.resize(lattice.tokens() * labels_);
  for (int token = lattice.tokens() - 1; token >= 0; --token) {
    const auto leads_on = [&](int label) {
      if (token == lattice.tokens() - 1) return lattice.stop()[label] > minus_infinity;
      for (int next = 0; next < lattice.labels(); ++next) {
        if (can_finish(token + 1, next) && lattice.pair(token + 1, label, next) > minus_infinity) {
          return true;
        }
      }
      return false;
    };
    for (int label = 0; label < lattice.labels(); ++label) {
      const bool is_open = lattice.node(token)[label] > minus_infinity && leads_on(label);
      open_[token * labels_ + label] = static_cast<std::uint8_t>(is_open);
    }
  }
}

Beam::Beam(int width, int extra) : width_(width), extra_(std::clamp(extra, 0, limits::beam_width)) {
  if (width < 1 || width > limits::beam_width) {
    throw Error(fmt::format("the beam's width must be from 1 to {}", limits::beam_width));
  }
}

void Beam::extend(const Lattice& lattice, int token) {
  const std::size_t room = width_ + extra_;
  const Candidate empty_path;
  const auto parents = token == 0 ? std::span(&empty_path, 1) : step(token - 1);
  const int parent_count = std::min(width_, static_cast<int>(parents.size()));

  heap_.clear();
  double worst = minus_infinity;
  for (int parent = 0; parent < parent_count; ++parent) {
    const Candidate& from = parents[parent];
    for (int label = 0; label < lattice.labels(); ++label) {
      const double score = from.score + lattice.step_score(token, from.label, label);
      if (score < worst || !(score > minus_infinity) || !reachability_.can_finish(token, label)) {
        continue;
      }
      heap_.push_back({score, label, parent});
      std::ranges::push_heap(heap_, ranks_above);
      if (heap_.size() > room) {
        std::ranges::pop_heap(heap_, ranks_above);
        heap_.pop_back();
      }
      if (heap_.size() == room) worst = heap_.front().score;
    }
  }
  if (heap_.empty()) throw NoPath();
  std::ranges::sort_heap(heap_, ranks_above);
  ranked_.insert(ranked_.end(), heap_.begin(), heap_.end());
  step_starts_.push_back(ranked_.size());
}

void Beam::decode(const Lattice& lattice, Path& path) {
  check_lattice_size(lattice.tokens(), width_ + extra_, "paths on the beam");
  reachability_.compute(lattice);
  ranked_.clear();
  step_starts_.assign(1, 0);
  for (int token = 0; token < lattice.tokens(); ++token) extend(lattice, token);

  path.resize(lattice.tokens());
  int rank = 0;
  for (int token = lattice.tokens() - 1; token >= 0; --token) {
    path[token] = step(token)[rank].label;
    rank = step(token)[rank].parent;
  }
}

std::vector<int> Beam::ranks_of(std::span<const int> path) const {
  std::vector<int> ranks;
  int rank = 0;
  for (int token = 0; token < std::ssize(path) && rank < width_; ++token) {
    const auto candidates = step(token);
    const auto found = std::ranges::find_if(candidates, [&](const Candidate& candidate) {
      return candidate.parent == rank && candidate.label == path[token];
    });
    if (found == candidates.end()) break;
    rank = static_cast<int>(found - candidates.begin());
    ranks.push_back(rank);
  }
  return ranks;
}

}  // namespace trellis
