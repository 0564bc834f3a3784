#pragma once

#include <algorithm>
#include <concepts>

namespace trellis {

/// Anything whose solutions score as a sum of parts: label sequences, dependency trees.
template <typename Structure>
concept Decomposable =
    requires(Structure structure, typename Structure::Solution solution, float amount) {
      /// Lowers the score of each part that the cost counts in this solution.
      structure.handicap(solution, amount);
      structure.argmax(solution);
      { structure.score(solution) } -> std::convertible_to<double>;
      /// Adds to the gradient of each of the solution's parts.
      structure.add_gradient(solution, amount);
    };

/// The structured hinge loss (Taskar et al. 2003; Tsochantaridis et al. 2004), and its subgradient:
///
///     max over y of (score(y) + margin * errors(y)) - score(gold)
///
/// Lowering gold's parts differs from raising all others by a constant, so the usual argmax does
/// the loss-augmented decoding. With no margin this is Collins's (2002) perceptron, which moves
/// only when the best solution is wrong. `rival` is scratch memory.
template <Decomposable Structure>
double hinge_loss(Structure& structure, const typename Structure::Solution& gold, float margin,
                  float weight, typename Structure::Solution& rival) {
  structure.handicap(gold, margin);
  structure.argmax(rival);
  if (rival == gold) return 0;
  structure.add_gradient(rival, weight);
  structure.add_gradient(gold, -weight);
  return weight * std::max<double>(0, structure.score(rival) - structure.score(gold));
}

}  // namespace trellis
