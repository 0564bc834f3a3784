#pragma once

#include <trellis/eval/scores.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/lattice/lattice.hpp>

#include "../values.hpp"

namespace trellis::wasm {

struct AnalysisSize {
  int width = 0;
  int paths = 0;
};

/// The options `beam` and `nbest`. Throws if the analysis would not fit in JavaScript's heap.
AnalysisSize size_of_analysis(const Fields& options, int tokens, double cells_per_token);

/// Runs every decoder on the lattice, and gives their traces and its tables: an `Analysis`.
val analysis_of(const Lattice& lattice, const LabelSet& labels, bool probabilistic,
                const Fields& options);

val to_js(const SpanCounts& counts);

}  // namespace trellis::wasm
