#pragma once

#include <trellis/encoders/setup.hpp>

namespace trellis {

/// A head on a frozen base, beside the sparse features. In the finished model, the two are an
/// encoder of the base's own kind.
class BaseSetup final : public EncoderSetup {
 public:
  void adjust(const TrainingRequest& request, const TrainingData& data, Plan& plan) const override;
  std::unique_ptr<Trainable> start(const TrainingRequest& request, const TrainingData& data,
                                   const Plan& plan) const override;
  void finish(Encoders& encoders) const override;
};

}  // namespace trellis
