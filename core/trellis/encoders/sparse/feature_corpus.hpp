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

  /// If training goes on from a model: its table, and each sentence's rows there. The weights above
  /// are then what is added to those, so that a penalty pulls towards the model and not to 0.
  FeatureTable start;
  std::vector<FeatureRows> start_rows;

  /// The table to tag with: `start`, plus `scale` times the rows that have learnt anything.
  /// `more` is empty, or has further weights for those rows.
  FeatureTable finished(float scale, const Block& more = {}) const;

  /// Numbers the features that `lines` give, and drops those that occur less than `min_count`
  /// times.
  static FeatureCorpus extract(const Corpus& corpus, const FeatureSet& features,
                               const FeatureSet::Lines& lines, int min_count,
                               FeatureTable start = {});
};

}  // namespace trellis
