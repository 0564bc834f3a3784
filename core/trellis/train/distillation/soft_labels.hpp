#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/model/model.hpp>
#include <trellis/train/dataset.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace trellis {

/// What a teacher makes of the first sentences of a corpus.
struct SoftLabels {
  LabelSet labels;  ///< Those that the steps name.
  std::vector<std::vector<SoftStep>> sentences;

  /// Hands the steps to the dataset of that corpus, which gains any labels that it lacks.
  void add_to(Dataset& dataset) const;
};

struct TeachingOptions {
  std::vector<std::string> dropped_types;  ///< Spans of these types become O.
  int threads = 0;
  /// Hears how many sentences are done, now and then.
  std::function<void(std::size_t sentences)> on_progress;
};

/// Gives each sentence the teacher's best labels. Returns its marginals too, unless its scores are
/// not probabilities.
SoftLabels teach(const std::shared_ptr<const Model>& teacher, Corpus& text,
                 const TeachingOptions& options = {});

}  // namespace trellis
