#pragma once

#include <trellis/encoders/sparse/feature_corpus.hpp>

namespace trellis {

/// Makes each feature learn the more slowly the more text it would affect. `lines` are those that
/// `extracted` came from. `strength` is one of a Caution.
void slow_general_features(const Corpus& corpus, const FeatureSet& features,
                           const FeatureSet::Lines& lines, const FeatureCorpus& extracted,
                           float strength, std::vector<float>& magnitudes);

}  // namespace trellis
