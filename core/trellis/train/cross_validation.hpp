#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/train/options.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace trellis {

struct FoldScore {
  int fold = 0;  ///< From 1.
  std::size_t sentences = 0;
  double score = 0;  ///< Span F1, or accuracy, from 0 to 1.
  bool is_f1 = false;
};

/// Cuts the corpus into `folds` stretches, which never cut a document, and
/// scores each with a model trained on the others. A fold has no say in when its training stops.
std::vector<FoldScore> cross_validate(const Corpus& corpus, const TrainOptions& options, int folds,
                                      const std::function<void(const FoldScore&)>& on_fold = {},
                                      const Notice& notice = {});

/// A table of the scores, with their mean and standard deviation.
std::string cross_validation_text(const std::vector<FoldScore>& scores);

}  // namespace trellis
