#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/features/feature_set.hpp>
#include <trellis/features/feature_table.hpp>

#include <vector>

namespace trellis {

/// The features of a training corpus, extracted once.
struct FeatureCorpus {
  FeatureTable table;  ///< Everything but its weights, which are left to the caller.
  std::vector<FeatureRows> sentences;  ///< Rows of that table.
  std::vector<float> magnitudes;       ///< Each row's greatest value, if any is above 1.

  /// Numbers the features that `lines` give, and drops those that occur less than `min_count`
  /// times.
  static FeatureCorpus extract(const Corpus& corpus, const FeatureSet& features,
                               const FeatureSet::Lines& lines, int min_count);
};

}  // namespace trellis
