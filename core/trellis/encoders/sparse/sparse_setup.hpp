#pragma once

#include <trellis/encoders/setup.hpp>
#include <trellis/features/presets.hpp>
#include <trellis/features/template.hpp>

namespace trellis {

class SparseEncoder;

/// A linear model over a template's features: alone, or beside a neural encoder.
class SparseSetup final : public EncoderSetup {
 public:
  struct WordListSource {
    std::string name;  ///< As the template has it.
    NamedText file;
  };

  std::optional<Preset> preset;
  std::optional<NamedText> feature_template;  ///< In place of a preset.
  std::vector<WordListSource> word_lists;
  /// Whether a large corpus gets the same learning rate as a small one, as in the first release.
  bool is_unhurried = false;

  EncoderLoader loader() const override;
  std::vector<std::string_view> names() const override { return {"features"}; }
  std::string_view name_in(const TrainedEncoders& model) const override;
  void declare(OptionSet& options, const LoadModel& load) override;
  void check(const TrainingRequest& request) const override;
  Plan defaults(const TrainingRequest& request, const TrainingData& data) const override;
  std::string describe(const TrainingRequest& request) const override;
  void prepare(const TrainingRequest& request, TrainingData& data) const override;
  std::unique_ptr<Trainable> start(const TrainingRequest& request, const TrainingData& data,
                                   const Plan& plan) const override;

 private:
  bool is_asked_for(const TrainingRequest& request) const;
  /// The features that go on from the model given to --init; null if none do.
  std::shared_ptr<const SparseEncoder> inherited(const TrainingRequest& request) const;
  Template template_for(const TrainingRequest& request, const Corpus& corpus) const;
};

}  // namespace trellis
