#pragma once

#include <trellis/train/held_out.hpp>
#include <trellis/train/network.hpp>
#include <trellis/train/options.hpp>

#include <memory>
#include <optional>
#include <string>

namespace trellis {

/// A model is a choice of encoders and an objective. This is where the options become that choice.
class Recipe {
 public:
  /// Throws if the options make no sense together.
  explicit Recipe(TrainOptions options, bool has_labels = true);
  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;

  const TrainOptions& options() const { return options_; }
  const ObjectiveTraits& objective() const { return request_.objective; }
  const TrainingRequest& request() const { return request_; }
  /// An HMM's probabilities are what they are, and a hinge loss gives none.
  bool calibrates() const {
    return options_.calibration && !objective().is_generative() && !objective().is_hinge();
  }
  /// If the model learns from the words alone.
  std::optional<HiddenStates> hidden_states() const { return main_->hidden_states(request_); }

  /// Numbers the corpus's labels, and settles what only the corpus can: how much of `init` goes on.
  /// It repairs the labels, and spells them in the scheme of `init`.
  Dataset take_corpus(Corpus& corpus, const Notice& notice);
  /// What that corpus says nothing of.
  const Unsaid& unsaid() const { return unsaid_; }

  /// The main encoder's defaults for this data, under the user's options.
  Plan plan(const TrainingData& data) const;
  /// Adds to `data` what the encoders share.
  void prepare(TrainingData& data) const;
  /// What `data` points to, and `dataset`, must outlive the network.
  std::unique_ptr<Network> assemble(const TrainingData& data, const Dataset& dataset,
                                    const Plan& plan) const;
  /// Its encoders alone.
  std::vector<std::unique_ptr<Trainable>> start_encoders(TrainingData data, const Plan& plan) const;
  /// Makes a model that the network froze into one that can be saved.
  Model finish(Model model) const;

  /// The command-line options that repeat the run, but for its files and its number of epochs.
  std::string describe(const Plan& plan) const;

 private:
  void check() const;
  void choose_tuning(const Corpus& corpus);

  TrainOptions options_;
  std::optional<TrainedEncoders> init_;
  TrainingRequest request_;
  Unsaid unsaid_;
  const ObjectiveEntry* objective_;
  const EncoderSetup* main_ = nullptr;
};

}  // namespace trellis
