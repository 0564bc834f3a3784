#include <trellis/encoders/transformer/fine_tuning.hpp>

#include <trellis/encoders/transformer/bert_encoder.hpp>

#include <algorithm>

namespace trellis {

void check_fine_tuning_options(const TrainOptions& options) {
  if (!options.init || options.init->find_encoder<BertEncoder>() == nullptr) {
    throw Error(
        "--encoder bert needs a BERT to start from: give --init a model that `trellis import` "
        "made");
  }
  if (options.optimizer.value_or(OptimizerKind::adam) != OptimizerKind::adam) {
    throw Error("--encoder bert trains with --optimizer adam only");
  }
}

// The numbers are those of Devlin et al. (2019). A small corpus gets more passes, since three would
// be too few steps to learn from (Mosbach, Andriushchenko and Klakow 2021).
Plan fine_tuning_defaults(const TrainOptions& options, std::size_t tokens) {
  constexpr std::size_t enough_tokens = 100'000;
  const auto passes = static_cast<int>(std::clamp<std::size_t>(enough_tokens / tokens, 3, 20));
  return {.optimizer = OptimizerKind::adam,
          .epochs = passes,
          .patience = passes,
          .batch = 16,
          .rate = 5e-5F,
          .schedule = Schedule::linear,
          .new_weight_pace = 20,
          .margin = options.model == ModelKind::ssvm ? 1.0F : 0.0F,
          .dropout = 0.1F,
          .clip = 5};
}

}  // namespace trellis
