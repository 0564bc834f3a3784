#pragma once

#include <trellis/encoders/setup.hpp>

namespace trellis {

/// Fine-tunes the BERT of the model given to --init.
class BertSetup final : public EncoderSetup {
 public:
  EncoderLoader loader() const override;
  std::unique_ptr<const Base> base_in(const TrainedEncoders& model) const override;
  std::vector<std::string_view> names() const override { return {"bert"}; }
  std::string_view name_in(const TrainedEncoders& model) const override;
  void check(const TrainingRequest& request) const override;
  Plan defaults(const TrainingRequest& request, const TrainingData& data) const override;
  std::string describe(const TrainingRequest& request) const override;
  std::unique_ptr<Trainable> start(const TrainingRequest& request, const TrainingData& data,
                                   const Plan& plan) const override;
};

}  // namespace trellis
