#pragma once

#include <trellis/base/thread_pool.hpp>
#include <trellis/encoders/trainable.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>
#include <trellis/train/label_sharing.hpp>
#include <trellis/train/objectives/objective.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace trellis {

/// Encoders under one objective, on one corpus: it turns sentences into a loss and its gradient.
class Network {
 public:
  struct Parts {
    std::vector<std::unique_ptr<Trainable>> encoders;
    MakeObjective make_objective;
    bool constraints = true;
    bool shares_labels = false;  ///< If so, run() gives a direction to move in, not the gradient.
    int threads = 1;
  };

  /// `corpus` and `dataset` must outlive it.
  Network(const Corpus& corpus, const Dataset& dataset, Parts parts);

  std::span<const Parameter> parameters() const { return parameters_; }
  std::size_t sentence_count() const { return dataset_->gold.size(); }
  ThreadPool& pool() { return pool_; }

  /// Returns the summed loss of the sentences, and gives its gradient to `sink`. Neither depends on
  /// the number of threads.
  double run(std::span<const std::size_t> sentences, Occasion occasion, GradientSink& sink);

  /// Runs the next stretch of the corpus, from `position` on, and moves `position` past it.
  double run_in_order(std::size_t& position, GradientSink& sink);

  /// Trainable::maximize(), for each encoder.
  double maximize(GradientSum& counts);

  /// An encoder in int8 that has learnt nothing stays as it was.
  Encoders freeze() const;

 private:
  struct Worker {
    Lattice scores;
    std::unique_ptr<Objective> objective;
    std::optional<LabelSharing> sharing;
  };

  bool has_moved(std::size_t encoder) const;
  void evaluate(std::span<BatchItem> batch, std::size_t item, Worker& worker);

  const Corpus* corpus_;
  const Dataset* dataset_;
  std::vector<std::unique_ptr<Trainable>> encoders_;
  std::vector<Parameter> parameters_;
  std::vector<std::size_t> first_parameters_;  // For each encoder, and one past the last.
  std::optional<TransitionTable> mask_;
  std::vector<Floats> origin_weights_;  // For each parameter whose encoder has an origin in int8.
  ThreadPool pool_;
  std::vector<Worker> workers_;
  std::vector<BatchItem> items_;
};

}  // namespace trellis
