#pragma once

#include <trellis/encoders/setup.hpp>
#include <trellis/lattice/lattice.hpp>
#include <trellis/train/dataset.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace trellis {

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

struct ObjectiveSettings {
  float margin = 0;  ///< Lowers the score of each gold label, so that it has to win by more.
  std::vector<float> label_weights;  ///< For a local model: empty, or one for each label.
};

/// One softmax over all paths.
std::unique_ptr<Objective> crf_objective(const ObjectiveSettings& settings);
/// The same where gold has no soft labels, and else the cross-entropy with those.
std::unique_ptr<Objective> soft_label_objective(const ObjectiveSettings& settings);
/// Counts the parts of gold's path or, where that is unknown, of all paths by their probability.
std::unique_ptr<Objective> counting_objective(const ObjectiveSettings& settings);
/// A softmax at each token, blind to its neighbours.
std::unique_ptr<Objective> local_objective(const ObjectiveSettings& settings);
/// A softmax at each step, given the gold label before.
std::unique_ptr<Objective> memm_objective(const ObjectiveSettings& settings);
/// The same, given labels that come more and more from the model's own greedy choices.
std::unique_ptr<Objective> search_objective(const ObjectiveSettings& settings);
/// The structured hinge, at a cost of the margin for each wrong label. With 0 it is the perceptron.
std::unique_ptr<Objective> hinge_objective(const ObjectiveSettings& settings);

}  // namespace trellis
