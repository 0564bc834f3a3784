#pragma once

#include <trellis/corpus/sentence.hpp>
#include <trellis/features/feature_set.hpp>

#include <string>
#include <vector>

namespace trellis {

struct ListedFeature {
  std::string name;
  float value = 1;
};

/// The features that a template gives each token, by name: those of its U lines, and then those of
/// its B lines, which the first token does not have.
std::vector<std::vector<ListedFeature>> list_features(const FeatureSet& features,
                                                      const Sentence& sentence);

}  // namespace trellis
