#include <trellis/features/listing.hpp>

#include <trellis/features/extractor.hpp>

namespace trellis {

std::vector<std::vector<ListedFeature>> list_features(const FeatureSet& features,
                                                      const Sentence& sentence) {
  Extractor extractor(features, {.names_features = true});
  extractor.load(sentence);
  std::vector<std::vector<ListedFeature>> listed(sentence.size());
  FeatureKeys keys;
  for (const FeatureSet::Lines* lines : {&features.nodes, &features.edges}) {
    extractor.extract(*lines, keys);
    for (int token = lines == &features.edges ? 1 : 0; token < std::ssize(listed); ++token) {
      for (std::uint32_t index = keys.begin(token); index < keys.ends[token]; ++index) {
        listed[token].push_back({.value = keys.value(index)});
        extractor.append_name(*lines, token, index - keys.begin(token), listed[token].back().name);
      }
    }
  }
  return listed;
}

}  // namespace trellis
