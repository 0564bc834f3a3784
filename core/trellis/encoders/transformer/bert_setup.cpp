#include <trellis/encoders/transformer/bert_setup.hpp>

#include <trellis/encoders/transformer/trainable_bert.hpp>

#include <algorithm>

namespace trellis {

EncoderLoader BertSetup::loader() const { return {BertEncoder::name, BertEncoder::load}; }

std::string_view BertSetup::name_in(const TrainedEncoders& model) const {
  return model.find<BertEncoder>() ? "bert" : "";
}

void BertSetup::check(const TrainingRequest& request) const {
  if (!is_main(request)) return;
  refuse_if(request.init == nullptr || !request.init->find<BertEncoder>(),
            "--encoder bert needs a BERT to start from: give --init a model that `trellis import` "
            "made");
  refuse_if(!request.is_correction &&
                request.optimizer.value_or(OptimizerKind::adam) != OptimizerKind::adam,
            "--encoder bert trains with --optimizer adam only");
}

// The numbers are those of Devlin et al. (2019). A small corpus gets more epochs, since three would
// be too few steps to learn from (Mosbach, Andriushchenko and Klakow 2021).
Plan BertSetup::defaults(const TrainingRequest& request, const TrainingData& data) const {
  constexpr std::size_t enough_tokens = 100'000;
  const auto epochs =
      static_cast<int>(std::clamp<std::size_t>(enough_tokens / data.corpus->token_count(), 3, 20));
  return {.optimizer = OptimizerKind::adam,
          .epochs = epochs,
          .patience = epochs,
          .batch = 16,
          .rate = 5e-5F,
          .schedule = Schedule::linear,
          .new_weight_rate_factor = 20,
          .margin = request.objective.margin,
          .dropout = 0.1F,
          .clip = 5,
          .temperature = 1.3F};
}

std::string BertSetup::describe(const TrainingRequest& request) const {
  return is_main(request) && !request.tunes_base ? " --encoder bert" : "";
}

std::unique_ptr<Trainable> BertSetup::start(const TrainingRequest& request,
                                            const TrainingData& data, const Plan& plan) const {
  if (!is_main(request)) return nullptr;
  const auto old = request.init->find<BertEncoder>();
  auto tuned = std::make_unique<TrainableBert>(data, *old, plan.dropout);
  if (data.from_init.changes_nothing() && old->network().shape.labels > 0) tuned->origin = old;
  if (!request.is_correction) return tuned;
  return std::make_unique<FrozenEncoder>(*tuned, *data.corpus, data.labels->size());
}

}  // namespace trellis
