#pragma once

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
  explicit Recipe(TrainOptions options);
  Recipe(const Recipe&) = delete;
  Recipe& operator=(const Recipe&) = delete;

  const TrainOptions& options() const { return options_; }
  const ObjectiveTraits& objective() const { return request_.objective; }
  /// If the model learns from the words alone.
  std::optional<HiddenStates> hidden_states() const { return main_->hidden_states(request_); }

  /// The main encoder's defaults for this data, under the user's options.
  Plan plan(const TrainingData& data) const;
  /// What `data` points to, and `dataset`, must outlive the network.
  std::unique_ptr<Network> assemble(TrainingData data, const Dataset& dataset,
                                    const Plan& plan) const;

  /// The command-line options that repeat the run, but for its files and its number of epochs.
  std::string describe(const Plan& plan) const;

 private:
  void check() const;

  TrainOptions options_;
  std::optional<TrainedEncoders> init_;
  TrainingRequest request_;
  const ObjectiveEntry* objective_;
  const EncoderSetup* main_ = nullptr;
};

}  // namespace trellis
