#pragma once

#include <trellis/eval/scores.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/lattice/lattice.hpp>

#include "../values.hpp"

namespace trellis::wasm {

/// Runs every decoder on the lattice, and gives their traces and its tables: an `Analysis`.
val analysis_of(const Lattice& lattice, const LabelSet& labels, bool probabilistic,
                const Fields& options);

val to_js(const SpanCounts& counts);

}  // namespace trellis::wasm
