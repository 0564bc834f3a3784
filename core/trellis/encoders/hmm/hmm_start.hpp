#pragma once

#include <trellis/encoders/hmm/hmm_estimate.hpp>
#include <trellis/train/options.hpp>

// Where Baum-Welch starts: from random states, from an HMM, or from a tag dictionary.
namespace trellis {

/// The states of that start.
LabelSet starting_labels(const TrainOptions& options);

/// Fills `tables` with its log probabilities, for these `words`.
void start_baum_welch(const TrainOptions& options, const LabelSet& labels, const StringList& words,
                      HmmCounts& tables);

}  // namespace trellis
