#pragma once

#include <trellis/train/options.hpp>

#include <cstddef>
#include <string>

namespace trellis {

/// The numbers of a training run: the options, with every default filled in.
struct Plan {
  OptimizerKind optimizer = OptimizerKind::adagrad;
  int epochs = 1;
  int patience = 0;
  int batch = 1;
  float rate = 0;
  Schedule schedule = Schedule::constant;
  float new_weight_pace = 1;  ///< Adam: multiplies the rate of weights that are not pretrained.
  float l1 = 0;
  float l2 = 0;
  float margin = 0;
  float dropout = 0;
  float clip = 0;         ///< Adam: the greatest norm of a step's gradient for each sentence, or 0.
  bool averages = false;  ///< Whether the model is the mean of the weights over all steps.
  int recency = 0;        ///< In that mean a step weighs as its number to this power.
  /// What the finished model's scores are divided by. A margin inflates them, and this makes the
  /// confidences honest again without changing any best path.
  float temperature = 1;
  int threads = 0;

  bool is_online() const { return optimizer != OptimizerKind::lbfgs; }
};

/// What the defaults depend on.
struct DataSummary {
  std::size_t tokens = 0;
  bool has_spans = false;
  bool has_held_out = false;
  float features_per_token = 20;
  bool is_dense = false;  ///< Whether a few attributes, such as pixels, are all that it has.
};

Normalization normalization_of(ModelKind kind);
bool uses_baum_welch(const TrainOptions& options);

/// Throws if the options make no sense together.
void check_options(const TrainOptions& options);

Plan make_plan(const TrainOptions& options, DataSummary data);

/// The command-line options that repeat the run, the number of passes aside.
std::string describe_plan(const TrainOptions& options, const Plan& plan);

}  // namespace trellis
