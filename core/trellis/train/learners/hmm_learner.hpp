#pragma once

#include <trellis/train/learners/learner.hpp>

namespace trellis {

/// Counts the gold labels in one pass or, under Baum-Welch, expected labels in each pass. A pass's
/// loss is minus the log likelihood: of the words, under the tables that it began with; or for
/// counting, of words and labels, under maximum likelihood. `corpus` and `dataset` must outlive it.
std::unique_ptr<Learner> hmm_learner(const Corpus& corpus, const Dataset& dataset,
                                     const TrainOptions& options, const Plan& plan);

}  // namespace trellis
