#pragma once

#include <trellis/encoders/setup.hpp>

namespace trellis {

/// An HMM's transitions and emissions: counted from labels, or found by Baum-Welch, which starts
/// from random states, from another HMM or from a tag dictionary.
class HmmSetup final : public EncoderSetup {
 public:
  bool smoothing = true;
  bool baum_welch = false;
  std::optional<int> states;
  std::optional<NamedText> tag_dictionary;

  EncoderLoader loader() const override;
  bool is_main(const TrainingRequest& request) const override {
    return request.objective.is_generative();
  }
  void declare(OptionSet& options, const LoadModel& load) override;
  void check(const TrainingRequest& request) const override;
  std::optional<HiddenStates> hidden_states(const TrainingRequest& request) const override;
  Plan defaults(const TrainingRequest& request, const TrainingData& data) const override;
  std::string describe(const TrainingRequest& request) const override;
  std::unique_ptr<Trainable> start(const TrainingRequest& request, const TrainingData& data,
                                   const Plan& plan) const override;

 private:
  bool uses_baum_welch(const TrainingRequest& request) const {
    return baum_welch || states || tag_dictionary ||
           (is_main(request) && request.init != nullptr && !request.has_labels);
  }
};

}  // namespace trellis
