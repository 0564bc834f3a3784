#pragma once

#include <trellis/labels/labels.hpp>

#include <cstddef>
#include <span>

namespace trellis {

inline constexpr Names<SpanMode, 2> span_mode_names{"span mode", {"lenient", "strict"}};

constexpr SpanMode other_than(SpanMode mode) {
  return mode == SpanMode::strict ? SpanMode::lenient : SpanMode::strict;
}

/// `part` / `whole`, and 0 where `whole` is.
double ratio(std::size_t part, std::size_t whole);

/// Calls `visit` on each span that is in both lists, which are in order and do not overlap.
template <typename Visit>
void for_each_shared(std::span<const Span> first, std::span<const Span> second, Visit visit) {
  auto other = second.begin();
  for (const Span& span : first) {
    while (other != second.end() && other->begin < span.begin) ++other;
    if (other != second.end() && *other == span) visit(span);
  }
}

struct SpanCounts {
  std::size_t gold = 0;
  std::size_t predicted = 0;
  std::size_t correct = 0;

  /// From 0 to 1, and 0 where the denominator is.
  double precision() const;
  double recall() const;
  double f1() const;

  SpanCounts& operator+=(const SpanCounts& other);
  bool operator==(const SpanCounts&) const = default;
};

/// The headline counts of a comparison with gold labels.
struct Scores {
  std::size_t sentences = 0;
  std::size_t tokens = 0;
  std::size_t correct_tokens = 0;
  SpanCounts spans;

  /// Counts one sentence. Both paths index `labels`.
  void add(const LabelSet& labels, std::span<const int> gold, std::span<const int> predicted,
           SpanMode mode = SpanMode::lenient);
  Scores& operator+=(const Scores& other);

  double accuracy() const;
  /// Span F1 if the scheme has spans, and else accuracy.
  double headline(Scheme scheme) const;
};

}  // namespace trellis
