#pragma once

#include <trellis/eval/scores.hpp>

#include <span>

namespace trellis {

struct Interval {
  double low = 0;
  double high = 0;
};

/// A 95% interval for the headline score of `sentences` taken together. It is the same on each run.
Interval bootstrap_interval(std::span<const Scores> sentences, Scheme scheme);

}  // namespace trellis
