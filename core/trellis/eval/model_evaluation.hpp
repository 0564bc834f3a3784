#pragma once

#include <trellis/eval/evaluation.hpp>
#include <trellis/model/tagger.hpp>

#include <memory>
#include <vector>

namespace trellis {

/// A model's labels for a corpus.
struct Predictions {
  LabelledPaths labelled;
  std::vector<double> scores;  ///< Each path's lattice score.
};

Predictions predict(const std::shared_ptr<const Model>& model, const Corpus& corpus,
                    const TagOptions& options = {});

/// Tags `gold` and scores the result. The model says which words are unknown, and if its states
/// have no names, they are scored many-to-one.
Evaluation evaluate_model(const std::shared_ptr<const Model>& model, const Corpus& gold,
                          const TagOptions& tagging = {}, EvaluationOptions options = {});

}  // namespace trellis
