#include <trellis/encoders/transformer/bert_setup.hpp>

#include <trellis/encoders/transformer/trainable_bert.hpp>

#include <algorithm>

namespace trellis {

EncoderLoader BertSetup::loader() const { return {BertEncoder::name, BertEncoder::load}; }

void BertSetup::check(const TrainingRequest& request) const {
  if (!is_main(request)) return;
  refuse_if(request.init == nullptr || !request.init->find<BertEncoder>(),
            "--encoder bert needs a BERT to start from: give --init a model that `trellis import` "
            "made");
  refuse_if(request.optimizer.value_or(OptimizerKind::adam) != OptimizerKind::adam,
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
          .clip = 5};
}

std::string BertSetup::describe(const TrainingRequest& request) const {
  return is_main(request) ? " --encoder bert" : "";
}

std::unique_ptr<Trainable> BertSetup::start(const TrainingRequest& request, TrainingData& data,
                                            const Plan& plan) const {
  if (!is_main(request)) return nullptr;
  return std::make_unique<TrainableBert>(*data.corpus, *data.labels, *request.init, plan.dropout);
}

}  // namespace trellis
