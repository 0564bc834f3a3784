#pragma once

#include <trellis/base/block.hpp>
#include <trellis/base/string_list.hpp>
#include <trellis/encoders/encoder.hpp>

#include <memory>
#include <string_view>
#include <vector>

namespace trellis {

/// The template whose features are the word types.
inline constexpr std::string_view hmm_word_template = "Uword:%x[0,0]\n";

/// How often an HMM took each step and emitted each word: in gold data, or in expectation.
struct HmmCounts {
  Block transitions;  ///< Laid out as a TransitionTable.
  Block emissions;    ///< [words][labels]
};

/// Turns counts, in place, into the logs of their maximum-likelihood probabilities. From each
/// label, the next labels and stopping share one distribution.
void normalize_counts(HmmCounts& counts);

/// The HMM for these counts, whose rows are `words`. Without `smoothing` it is the
/// maximum-likelihood one, under which anything unseen is impossible.
Encoders estimate_hmm(HmmCounts counts, const StringList& words, bool smoothing);

}  // namespace trellis
