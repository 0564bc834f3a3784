#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

// The perceptron answers a mistake with a step of fixed length against the hinge's subgradient,
//
//     g = features(best) - features(gold)
//
// These two work out the length instead, from the `loss`: how far the best solution's score is
// ahead of gold's, plus the margin by which gold should have won.
namespace trellis {

/// Passive-aggressive learning (Crammer et al. 2006) makes the least change to the weights that
/// brings the loss to 0. Its two variants allow for wrong labels: they pay `aggressiveness` for
/// each unit of loss that is left, or of its square.
struct PassiveAggressive {
  enum class Slack : std::uint8_t { none, linear, squared };  ///< PA, PA-I and PA-II.

  Slack slack = Slack::linear;
  double aggressiveness = 1;

  /// The weights move by minus this times g. `squared_norm` is |g|^2.
  double step_length(double loss, double squared_norm) const {
    if (squared_norm == 0) return 0;
    if (slack == Slack::squared) return loss / (squared_norm + 1 / (2 * aggressiveness));
    return slack == Slack::none ? loss / squared_norm
                                : std::min(aggressiveness, loss / squared_norm);
  }
};

/// AROW (Crammer, Kulesza and Dredze 2009) keeps a variance for each weight, which says how unsure
/// it is of it. Unsure weights move further, and each move makes them surer:
///
///     w -= variance g loss / (gamma + the sum of variance g^2)
///     1 / variance += g^2 / gamma
///
/// This replaces g by variance g, updates the variances, and returns the length of the step.
inline double arow_step(double loss, float gamma, std::span<float> g, std::span<float> variances) {
  double uncertainty = 0;
  for (std::size_t k = 0; k < g.size(); ++k) {
    if (g[k] == 0) continue;
    const float spread = variances[k] * g[k] * g[k];
    uncertainty += spread;
    g[k] *= variances[k];
    variances[k] /= 1 + spread / gamma;
  }
  return loss / (gamma + uncertainty);
}

}  // namespace trellis
