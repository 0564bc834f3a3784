#pragma once

#include <trellis/lattice/lattice.hpp>
#include <trellis/train/dataset.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace trellis {

/// Where a sentence comes in training, for whatever is drawn at random there.
struct Occasion {
  int pass = 0;  ///< From 0.
  std::uint64_t seed = 0;
};

/// A loss on one sentence's lattice. It knows no encoder. It is scratch memory: use one for each
/// thread.
class Objective {
 public:
  virtual ~Objective() = default;

  /// Returns the loss, times gold's weight, and adds its gradient with respect to the scores to
  /// `gradient`. The scheme's mask is already in `scores`, which the objective may change.
  virtual double evaluate(Lattice& scores, const Gold& gold, Occasion occasion,
                          Lattice& gradient) = 0;
};

using MakeObjective = std::function<std::unique_ptr<Objective>()>;

// A `margin` lowers the score of each gold label by that much, so that it has to win by more.

/// A softmax at each token, blind to its neighbours. `label_weights` is empty, or has one for each
/// label.
std::unique_ptr<Objective> local_objective(float margin, std::vector<float> label_weights);
/// One softmax over all paths.
std::unique_ptr<Objective> crf_objective(float margin);
/// A softmax at each step, given the gold label before.
std::unique_ptr<Objective> memm_objective(float margin);
/// The same, given labels that come more and more from the model's own greedy choices.
std::unique_ptr<Objective> search_objective(float margin);
/// The structured hinge, at a cost of `margin` for each wrong label. With 0 it is the perceptron.
std::unique_ptr<Objective> hinge_objective(float margin);

}  // namespace trellis
