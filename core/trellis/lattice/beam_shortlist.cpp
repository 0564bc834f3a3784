// A beam of width k has k x L extensions to choose from at each token, and nearly all are hopeless.
// The three ways here rule those out in floats, a vector of labels at a time, and score only the
// rest exactly. Each gives just what scoring and sorting them all would. The two common ways are
// flattened, since the browser's build, which is compiled for size, would call each small helper.
#include <trellis/lattice/beam_shortlist.hpp>

#include <trellis/lattice/best_four.hpp>
#include <trellis/lattice/row_search.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {

namespace {

/// Rounding to a float keeps any order. Only sums of doubles, of about this size, need an
/// allowance.
double allowance(double size) { return 1e-12 * size; }

}  // namespace

struct BeamShortlist::Step {
  std::span<const Hypothesis> parents;
  const Lattice& lattice;
  int token;
  const Reachability& reachability;

  bool is_last() const { return token == lattice.tokens() - 1; }
  const float* steps_from(int parent) const {
    return lattice.steps_from(token, parents[parent].label);
  }
  /// What all extensions of a parent have in common.
  double base_of(int parent) const {
    const bool leaves = token > 0 && lattice.has_leave();
    return parents[parent].score + (leaves ? lattice.leave(token - 1)[parents[parent].label] : 0);
  }
  /// It scores minus infinity if it cannot finish.
  Hypothesis extension(int parent, int label) const {
    const double score =
        parents[parent].score + lattice.step_score(token, parents[parent].label, label);
    return {reachability.can_finish(token, label) ? score : minus_infinity, label, parent};
  }
};

// The paths on a beam soon end in the same label, and then all want the same label next. They take
// it in their old order, unless the leader's second choice would beat the last of them.
[[gnu::flatten]] bool BeamShortlist::follow_leader(const Step& step, std::span<Hypothesis> room) {
  const std::span<const Hypothesis> parents = step.parents;
  int disagreement = 0;
  for (const Hypothesis& parent : parents) disagreement |= parent.label ^ parents[0].label;
  if (disagreement != 0 || parents.size() != room.size() || step.is_last()) return false;

  const Lattice& lattice = step.lattice;
  const double lead = parents.front().score - parents.back().score;
  const auto needed = static_cast<float>(lead + allowance(std::abs(parents.back().score) + lead));
  const int label =
      simd::clear_leader(step.steps_from(0), lattice.node(step.token), lattice.labels(), needed);
  if (label < 0 || step.extension(0, label).score == minus_infinity) return false;
  const double gain = lattice.step_score(step.token, parents[0].label, label);
  for (int parent = 0; parent < std::ssize(parents); ++parent) {
    room[parent] = {parents[parent].score + gain, label, parent};
  }
  return true;
}

// For a beam of up to four, a sorting network picks the extensions by rough scores. Returns false
// if those are too close to call.
[[gnu::flatten]] bool BeamShortlist::find_by_network(const Step& step, std::span<Hypothesis> room) {
  const Lattice& lattice = step.lattice;
  const auto parents = static_cast<int>(step.parents.size());
  const double origin = step.base_of(0);  // So that the floats are small.
  simd::FourPaths paths;
  float spread = 0;
  for (int path = 0; path < 4; ++path) {
    paths.steps[path] = step.steps_from(path < parents ? path : 0);
    paths.scores[path] = minus_infinity;
    if (path >= parents) continue;
    paths.scores[path] = static_cast<float>(step.base_of(path) - origin);
    spread = std::max(spread, std::abs(paths.scores[path]));
  }
  const float* node = lattice.node(step.token);
  if (step.is_last()) {
    // Rounded up, so that no extension is ruled out wrongly.
    last_node_.resize(lattice.stride());
    std::transform(
        node, node + lattice.stride(), lattice.stop(), last_node_.data(),
        [](float a, float b) { return (a + b) * (a + b > 0 ? 1 + 0x1p-22F : 1 - 0x1p-22F); });
    node = last_node_.data();
  }
  simd::BestFour best;  // NOLINT(*-member-init): the kernel fills it.
  simd::find_best_four(paths, node, lattice.stride(), best);

  for (std::size_t rank = 0; rank < room.size(); ++rank) {
    if (best.path(rank) >= parents || best.label(rank) >= lattice.labels()) return false;
    room[rank] = step.extension(best.path(rank), best.label(rank));
    if (rank > 0 && !ranks_above(room[rank - 1], room[rank])) return false;
  }
  const double runner_up = std::max(best.scores[room.size()], best.scores[4]);
  const double error = simd::BestFour::error * std::abs(runner_up) + 1e-6 * (1 + spread) +
                       allowance(std::abs(origin));
  return room.back().score > origin + runner_up + error;
}

// Any k extensions set a bar, which is their worst score: nothing below it is among the best k.
std::size_t BeamShortlist::find_by_bar(const Step& step, std::span<Hypothesis> room) {
  const Lattice& lattice = step.lattice;
  const float* node = lattice.node(step.token);
  const auto parents = static_cast<int>(step.parents.size());
  double bar = step.parents.size() < room.size() ? minus_infinity : INFINITY;
  for (int parent = 0, likely = -1; parent < parents && bar > minus_infinity; ++parent) {
    if (likely < 0 || step.steps_from(parent)[likely] == minus_infinity) {
      likely = simd::greatest_sum(step.steps_from(parent), node, lattice.labels()).place;
    }
    bar = std::min(bar, step.extension(parent, likely).score);
  }

  const double best_stop = step.is_last() ? simd::maximum(lattice.stop(), lattice.stride()) : 0;
  listed_.resize(lattice.labels() + simd::list_overrun);
  scored_.clear();
  for (int parent = 0; parent < parents; ++parent) {
    const double base = step.base_of(parent) + best_stop;
    const double needed = bar - base - allowance(std::abs(bar) + std::abs(base));
    const std::uint32_t* end =
        simd::list_sums_from(static_cast<float>(needed), step.steps_from(parent), node,
                             lattice.labels(), listed_.data());
    for (const std::uint32_t* label = listed_.data(); label != end; ++label) {
      const Hypothesis extension = step.extension(parent, static_cast<int>(*label));
      if (extension.score > minus_infinity) scored_.push_back(extension);
    }
    // A long list is cut down on the way, which bounds the memory and raises the bar.
    if (parent + 1 < parents && scored_.size() <= 4 * room.size()) continue;
    const auto kept = static_cast<std::ptrdiff_t>(std::min(scored_.size(), room.size()));
    std::partial_sort(scored_.begin(), scored_.begin() + kept, scored_.end(),
                      [](const Hypothesis& a, const Hypothesis& b) { return ranks_above(a, b); });
    scored_.erase(scored_.begin() + kept, scored_.end());
    if (scored_.size() == room.size()) bar = scored_.back().score;
  }
  std::ranges::copy(scored_, room.begin());
  return scored_.size();
}

std::size_t BeamShortlist::find_best(std::span<const Hypothesis> parents, const Lattice& lattice,
                                     int token, const Reachability& reachability,
                                     std::span<Hypothesis> room) {
  const Step step{parents, lattice, token, reachability};
  if (follow_leader(step, room)) return room.size();
  const bool is_narrow = room.size() <= 4 && lattice.labels() <= simd::BestFour::most_labels;
  return is_narrow && find_by_network(step, room) ? room.size() : find_by_bar(step, room);
}

}  // namespace trellis
