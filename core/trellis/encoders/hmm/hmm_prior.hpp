#pragma once

#include <trellis/encoders/hmm/emission_encoder.hpp>
#include <trellis/encoders/hmm/hmm_estimate.hpp>

#include <memory>
#include <vector>

namespace trellis {

/// An HMM as the counts that it could have come from, so that more can be added to them.
class HmmPrior {
 public:
  /// `words` are those of the new corpus, each of whose counts is to be taken `weight` times.
  HmmPrior(const TrainedEncoders& old, const StringList& words, int labels, float weight);

  /// The log probabilities for the old counts and `counts` together, of the new corpus's words.
  HmmCounts log_probabilities(const HmmCounts& counts) const;
  /// The same as a whole model, which knows the old words too.
  Encoders estimate(const HmmCounts& counts) const;

 private:
  void add_words(const EmissionEncoder& old, const StringList& words);
  void start_new_labels(int old_labels);
  HmmCounts estimate_all(const HmmCounts& counts) const;

  std::shared_ptr<const FeatureSet> features_;
  FeatureTable events_;  // Without weights.
  HmmCounts counts_;
  std::vector<std::uint32_t> event_of_;  // For each new word.
  float weight_;
};

}  // namespace trellis
