#pragma once

#include <trellis/api/crfsuite/item_model.hpp>
#include <trellis/api/crfsuite/solver.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace trellis::crfsuite {

/// How the best paths of the held-out sequences compare with their labels.
struct HeldOutCounts {
  struct Label {
    std::size_t right = 0;
    std::size_t predicted = 0;
    std::size_t gold = 0;
  };
  std::vector<Label> labels;
  std::size_t items = 0;
  std::size_t sequences = 0;
  std::size_t right_sequences = 0;
};

struct IterationReport : Solver::Iteration {
  double weight_norm = 0;
  std::size_t active_features = 0;  ///< Those whose weight is not 0.
  double seconds = 0;
  std::optional<HeldOutCounts> held_out;
};

/// A training run. It advances a few milliseconds at a time, so that its caller can stop it.
class Fitting {
 public:
  /// Chooses the features. Throws if there is nothing to learn from.
  Fitting(ItemCorpus corpus, const Parameters& parameters);
  Fitting(const Fitting&) = delete;
  Fitting& operator=(const Fitting&) = delete;

  /// Does a little more. Returns false once there is no more to do.
  bool step();

  const LabelSet& labels() const { return corpus_.labels; }
  std::size_t feature_count() const { return problem_.layout.feature_count(); }
  const std::vector<IterationReport>& iterations() const { return iterations_; }

  /// Ends the run, and gives the model.
  ItemModel finish();

 private:
  HeldOutCounts count_held_out(const float* weights) const;

  ItemCorpus corpus_;  // Its sequences move on to the next two.
  Problem problem_;
  std::vector<PlacedSequence> held_out_;
  std::unique_ptr<Solver> solver_;
  std::vector<IterationReport> iterations_;
  double seconds_ = 0;  // Of the iteration that is under way.
};

}  // namespace trellis::crfsuite
