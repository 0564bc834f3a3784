// Beam search. Each kept path (a hypothesis) is extended by each label, and the best `width`
// extensions are kept. Paths that end in the same label are not merged (that step is what makes
// Viterbi exact), so even a width equal to the label count can lose the best path. How the best
// extensions are found without scoring them all is in beam_shortlist.cpp.
//
// The one look ahead is at masks, never at scores: a label from which no legal path leads on is not
// a candidate, so that the search cannot run into a dead end before a pin.
#include <trellis/lattice/beam.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>

namespace trellis {

Beam::Beam(int width, int extra) : width_(width), extra_(std::clamp(extra, 0, limits::beam_width)) {
  if (width < 1 || width > limits::beam_width) {
    throw Error(fmt::format("the beam's width must be from 1 to {}", limits::beam_width));
  }
}

void Beam::decode(const Lattice& lattice, Path& path) {
  check_lattice_size(lattice.tokens(), width_ + extra_, "paths on the beam");
  reachability_.compute(lattice);
  step_starts_.resize(lattice.tokens() + 1);
  const std::size_t room = width_ + extra_;
  const Candidate empty_path;
  for (int token = 0; token < lattice.tokens(); ++token) {
    const std::size_t start = step_starts_[token];
    if (ranked_.size() < start + room) ranked_.resize(start + room);
    auto kept = token == 0 ? std::span(&empty_path, 1) : step(token - 1);
    kept = kept.first(std::min<std::size_t>(width_, kept.size()));
    const std::size_t count =
        shortlist_.find_best(kept, lattice, token, reachability_, {&ranked_[start], room});
    if (count == 0) throw NoPath();
    step_starts_[token + 1] = start + count;
  }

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
