#include <trellis/encoders/pretrained/base_setup.hpp>

#include <trellis/encoders/pretrained/head.hpp>

namespace trellis {

void BaseSetup::adjust(const TrainingRequest& request, const TrainingData& /*data*/,
                       Plan& plan) const {
  if (!request.frozen_base || !plan.is_online()) return;
  plan.shares_labels = true;
  plan.dropout = 0.2F;
  if (!request.objective.is_hinge() && plan.margin > 0) plan.margin = 5;
}

std::unique_ptr<Trainable> BaseSetup::start(const TrainingRequest& request,
                                            const TrainingData& data, const Plan& plan) const {
  if (!request.frozen_base) return nullptr;
  refuse_if(!has_words(*data.corpus), "--base reads words, and this corpus has none");
  return std::make_unique<TrainableHead>(
      *data.corpus, data.labels->size(), request.frozen_base,
      TrainableHead::Options{.has_dropout = plan.dropout > 0, .threads = request.threads});
}

void BaseSetup::finish(Encoders& encoders) const {
  for (auto& encoder : encoders) {
    if (encoder->kind() == HeadEncoder::name) {
      encoder = static_cast<const HeadEncoder&>(*encoder).whole();
    }
  }
}

}  // namespace trellis
