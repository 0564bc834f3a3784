#pragma once

#include <trellis/corpus/labels.hpp>

#include <cstddef>
#include <span>

namespace trellis {

struct SpanCounts {
  std::size_t gold = 0;
  std::size_t predicted = 0;
  std::size_t correct = 0;

  /// From 0 to 1, and 0 where the denominator is.
  double precision() const;
  double recall() const;
  double f1() const;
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

  double accuracy() const;
  /// Span F1 if the scheme has spans, and else accuracy.
  double headline(Scheme scheme) const;
};

}  // namespace trellis
