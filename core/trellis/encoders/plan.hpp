#pragma once

#include <trellis/base/names.hpp>

#include <cstdint>

namespace trellis {

enum class OptimizerKind : std::uint8_t { adagrad, lbfgs, adam, sgd };
inline constexpr Names<OptimizerKind, 4> optimizer_names{"optimizer",
                                                         {"adagrad", "lbfgs", "adam", "sgd"}};

/// How the learning rate moves. `linear` rises from 0 over the first tenth of the steps, and falls
/// back to 0.
enum class Schedule : std::uint8_t { constant, linear };
inline constexpr Names<Schedule, 2> schedule_names{"schedule", {"constant", "linear"}};

/// The hyperparameters of a training run. The main encoder proposes them, and the user's options
/// override them.
struct Plan {
  OptimizerKind optimizer = OptimizerKind::adagrad;
  int epochs = 1;
  int patience = 0;
  int batch = 1;
  float rate = 0;
  Schedule schedule = Schedule::constant;
  float new_weight_rate_factor =
      1;  ///< Adam: multiplies the rate of weights that are not pretrained.
  float l1 = 0;
  float l2 = 0;
  float margin = 0;
  float dropout = 0;
  float clip = 0;         ///< Adam: the greatest norm of a step's gradient for each sentence, or 0.
  bool averages = false;  ///< Whether the model is the mean of the weights over all steps.
  int recency = 0;        ///< In that mean a step weighs as its number to this power.
  /// The temperature that such a run typically needs is this, and that much more for each unit of
  /// margin. Calibration starts from it.
  float temperature = 1;
  float temperature_per_margin = 0;
  bool shares_labels = false;  ///< See LabelSharing.
  int threads = 0;

  bool is_online() const { return optimizer != OptimizerKind::lbfgs; }
};

}  // namespace trellis
