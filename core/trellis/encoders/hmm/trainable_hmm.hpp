#pragma once

#include <trellis/encoders/hmm/hmm_estimate.hpp>
#include <trellis/encoders/hmm/hmm_prior.hpp>
#include <trellis/encoders/sparse/trainable_features.hpp>
#include <trellis/encoders/transitions/transition_setup.hpp>

#include <optional>

namespace trellis {

/// An HMM in training: transitions, and one feature for each word, whose weights are log
/// probabilities.
class TrainableHmm final : public Trainable {
 public:
  /// `corpus` must outlive it.
  TrainableHmm(const Corpus& corpus, int labels, bool smoothing);

  /// The word of each row of the emissions.
  const StringList& words() const { return words_; }
  /// Those of the last M step; at first, zeros.
  const HmmCounts& counts() const { return counts_; }
  void set_log_probabilities(HmmCounts tables);
  /// Its counts are then added to those of `prior`, which is for its words.
  void go_on_from(HmmPrior prior) { prior_ = std::move(prior); }

  std::vector<Parameter> parameters() override {
    return {transitions_.parameters()[0], emissions_.parameters()[0]};
  }
  void begin(Batch batch, ThreadPool& pool) override { emissions_.begin(batch, pool); }
  void add_scores(Batch batch, std::size_t item, Lattice& lattice) override;
  void backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) override;
  double maximize(GradientSum& counts, std::size_t first) override;
  void freeze(Encoders& frozen) const override;

 private:
  TrainableTransitions transitions_;
  TrainableFeatures emissions_;
  StringList words_;
  HmmCounts counts_;
  bool smoothing_;
  std::optional<HmmPrior> prior_;
};

}  // namespace trellis
