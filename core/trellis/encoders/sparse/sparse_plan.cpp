#include <trellis/encoders/sparse/sparse_plan.hpp>

#include <algorithm>

namespace trellis {
namespace {

// With much text and many features, a plain CRF does as well in fewer epochs of longer steps.
bool can_hurry(const TrainingRequest& request, const SparseTask& task) {
  constexpr std::size_t many_tokens = 100'000;
  constexpr std::size_t many_features = 16;
  const bool is_plain_crf =
      request.objective.is_chain && !request.objective.is_hinge() &&
      request.objective.normalization == Normalization::global &&
      request.optimizer.value_or(OptimizerKind::adagrad) == OptimizerKind::adagrad &&
      !request.has_l2 && request.init == nullptr && !request.frozen_base;
  return is_plain_crf && !task.is_unhurried && !task.is_dense && task.tokens >= many_tokens &&
         task.features >= many_features * task.tokens;
}

}  // namespace

Plan sparse_plan(const TrainingRequest& request, const SparseTask& task) {
  const ObjectiveTraits& objective = request.objective;
  const float features_per_token =
      std::max(1.0F, static_cast<float>(task.features) / static_cast<float>(task.tokens));
  const bool hurries = can_hurry(request, task);
  const int epochs = epochs_for(task.tokens, hurries ? 310 : 420, 40);
  Plan plan{
      .optimizer = request.optimizer.value_or(objective.is_perceptron() ? OptimizerKind::sgd
                                                                        : OptimizerKind::adagrad),
      .epochs = epochs * (task.stops_early ? 3 : 1),
      .patience = std::max(3, epochs / 2),
      .batch = objective.is_hinge() ? 1 : 4,
      // A token's score moves by a step for each feature, so fewer features need longer steps.
      .rate = hurries ? 0.3F : std::clamp(3.2F / features_per_token, 0.2F, 1.6F),
      .margin = objective.margin,
      .averages = objective.is_hinge(),
      .temperature_per_margin = task.has_spans ? 0.17F : 0.08F,
      .threads = 1};  // A step is too short to share out.
  // A margin does the work of a penalty, and costs no time.
  if (!objective.is_hinge() && objective.is_chain && !request.has_l2) plan.margin = 4;
  if (task.is_dense) {
    // No feature is rare, so none can overfit, and each soon has a long history that slows it down.
    plan.rate = 2;
    plan.epochs *= 3;
    plan.patience *= 2;
    plan.margin = std::min(plan.margin, 1.0F);
  }
  // A wide margin would push on every token of a correction, and so move much text that was right.
  constexpr std::size_t handful_of_tokens = 5000;
  if (request.is_correction) {
    plan.margin = std::min(plan.margin, task.tokens < handful_of_tokens ? 1.0F : 2.0F);
  }
  if (plan.optimizer == OptimizerKind::adam) plan.rate = 0.01F;
  if (plan.optimizer == OptimizerKind::sgd) plan.rate = objective.is_perceptron() ? 1 : 0.02F;
  return plan;
}

}  // namespace trellis
