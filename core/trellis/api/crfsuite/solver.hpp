#pragma once

#include <trellis/api/crfsuite/feature_layout.hpp>
#include <trellis/api/crfsuite/parameters.hpp>
#include <trellis/train/objectives/objective.hpp>
#include <trellis/train/optimizers/lbfgs.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace trellis::crfsuite {

/// What an algorithm learns from. It must outlive the algorithm.
struct Problem {
  Parameters parameters;
  FeatureLayout layout;
  std::vector<PlacedSequence> sequences;
  std::size_t items = 0;
  std::size_t attributes = 0;  ///< The different ones.
  bool has_spans = false;      ///< Whether every label is O, or like B-PER.
};

/// One of the six algorithms at work, a few milliseconds at a time.
class Solver {
 public:
  struct Iteration {
    double loss = 0;
    std::optional<Lbfgs::Step> step;
  };

  virtual ~Solver() = default;

  /// Does a little more, and says so if that ended an iteration.
  virtual std::optional<Iteration> advance() = 0;
  /// Calls `use` with the weights that the model would have now.
  virtual void with_weights(const std::function<void(std::span<const float>)>& use) = 0;
  /// What the weights should be divided by: a margin in training makes a model too sure.
  virtual float temperature() const { return 1; }
  bool is_finished() const { return is_finished_; }

 protected:
  bool is_finished_ = false;
};

/// An objective on one sequence, with its scratch memory.
struct SequenceLoss {
  explicit SequenceLoss(std::unique_ptr<Objective> loss) : objective(std::move(loss)) {}

  /// Returns the loss under `scale` times `weights`, and sets `gradient`.
  double evaluate(const FeatureLayout& layout, const PlacedSequence& sequence, const float* weights,
                  float scale = 1) {
    layout.score(sequence, weights, scores);
    if (scale != 1) scores.scale(scale);
    gradient.reset_as_gradient_of(scores);
    gold.labels = sequence.labels;
    return objective->evaluate(scores, gold, {}, gradient);
  }

  std::unique_ptr<Objective> objective;
  Lattice scores;
  Lattice gradient;
  Gold gold;
};

/// It rewrites the sequences, as RowBundles does.
std::unique_ptr<Solver> lbfgs_solver(Problem& problem);
std::unique_ptr<Solver> l2sgd_solver(const Problem& problem);
/// The averaged perceptron, passive-aggressive learning or AROW.
std::unique_ptr<Solver> mistake_solver(const Problem& problem);
std::unique_ptr<Solver> adagrad_solver(const Problem& problem);

}  // namespace trellis::crfsuite
