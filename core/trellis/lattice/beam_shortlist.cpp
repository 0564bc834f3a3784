// A beam of width k has k x L extensions to choose from at each token, and nearly all are hopeless.
// Any k of them set a bar, which is their worst score: nothing below it can be among the best k. So
// each parent is extended by one likely label, vectors of labels are compared with that bar, and
// only the few that reach it are scored exactly and ranked.
#include <trellis/lattice/beam_shortlist.hpp>

#include <trellis/base/limits.hpp>
#include <trellis/lattice/row_search.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace trellis {
namespace {

constexpr int label_bits = 16;
static_assert(limits::labels < 1 << label_bits && limits::beam_width < 1 << (32 - label_bits));

/// A score that as many extensions reach as there are parents.
double first_bar(std::span<const Hypothesis> parents, const Lattice& lattice, int token,
                 const Reachability& reachability) {
  const auto favourite_of = [&](const Hypothesis& parent) {
    return simd::greatest_sum(lattice.steps_from(token, parent.label), lattice.node(token),
                              lattice.labels())
        .place;
  };
  const int likely = favourite_of(parents[0]);
  double bar = INFINITY;
  for (const Hypothesis& parent : parents) {
    const bool may_follow = lattice.steps_from(token, parent.label)[likely] > minus_infinity;
    const int label = may_follow ? likely : favourite_of(parent);
    if (!reachability.can_finish(token, label)) return minus_infinity;
    bar = std::min(bar, parent.score + lattice.step_score(token, parent.label, label));
  }
  return bar;
}

/// Sorts a few hypotheses by counting those that beat each, which needs no branch on their scores.
/// If two scores tie, it returns false and changes nothing.
bool sort_by_counting(std::span<Hypothesis> few) {
  constexpr std::size_t most = 16;
  if (few.size() > most) return false;
  std::array<Hypothesis, most> sorted;
  unsigned taken = 0;
  for (const Hypothesis& one : few) {
    std::size_t rank = 0;
    for (const Hypothesis& other : few) rank += static_cast<std::size_t>(other.score > one.score);
    sorted[rank] = one;
    taken |= 1U << rank;
  }
  if (taken != (1U << few.size()) - 1) return false;
  std::copy_n(sorted.begin(), few.size(), few.begin());
  return true;
}

}  // namespace

void BeamShortlist::keep_best(std::size_t room) {
  const std::span all(scored_.data(), count_);
  count_ = std::min(count_, room);
  if (sort_by_counting(all)) return;
  std::partial_sort(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(count_), all.end(),
                    [](const Hypothesis& a, const Hypothesis& b) { return ranks_above(a, b); });
}

std::span<const Hypothesis> BeamShortlist::best(std::size_t room,
                                                std::span<const Hypothesis> parents,
                                                const Lattice& lattice, int token,
                                                const Reachability& reachability) {
  // A list that grows past this is cut down, which raises the bar and bounds the memory.
  const std::size_t plenty = 2 * room + 16;
  const std::size_t most = plenty + lattice.labels() + simd::list_overrun;
  if (listed_.size() < most) {
    listed_.resize(most);
    scored_.resize(most);
  }
  double bar =
      parents.size() < room ? minus_infinity : first_bar(parents, lattice, token, reachability);
  const bool is_last = token == lattice.tokens() - 1;
  const double best_stop = is_last ? simd::maximum(lattice.stop(), lattice.stride()) : 0;

  count_ = 0;
  std::uint32_t* end = listed_.data();
  for (std::uint32_t rank = 0; rank < parents.size(); ++rank) {
    const Hypothesis& parent = parents[rank];
    const double leave =
        token > 0 && lattice.has_leave() ? lattice.leave(token - 1)[parent.label] : 0;
    // Rounding to a float keeps any order. Only the sums of doubles need an allowance.
    const double allowance = 1e-12 * (std::abs(bar) + std::abs(parent.score));
    const double needed = bar - allowance - (parent.score + leave + best_stop);
    end = simd::list_sums_from(static_cast<float>(needed), lattice.steps_from(token, parent.label),
                               lattice.node(token), lattice.labels(), rank << label_bits, end);
    if (rank + 1 < parents.size() && count_ + (end - listed_.data()) <= plenty) continue;

    for (const std::uint32_t pair : std::span(listed_.data(), end)) {
      const auto from = static_cast<int>(pair >> label_bits);
      const auto label = static_cast<int>(pair % (1 << label_bits));
      const double score =
          parents[from].score + lattice.step_score(token, parents[from].label, label);
      scored_[count_] = {score, label, from};
      count_ += score > minus_infinity && reachability.can_finish(token, label) ? 1 : 0;
    }
    end = listed_.data();
    keep_best(room);
    if (count_ == room) bar = scored_[room - 1].score;
  }
  return {scored_.data(), count_};
}

}  // namespace trellis
