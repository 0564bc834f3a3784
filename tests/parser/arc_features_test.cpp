#include <doctest/doctest.h>
#include <trellis/base/hash.hpp>
#include <trellis/parser/arc_features.hpp>

#include <support/labelled.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

std::uint64_t digest_of_arcs(const std::string& words) {
  const Heads heads{0, 2, 0, 4, 2};
  ArcFeatures features;
  features.read(corpus_with({"PROPN VERB DET NOUN"}, {words}).sentences[0]);
  FeatureKeys keys;
  for (int word = 1; word <= 4; ++word) {
    features.add_arc(heads[word], word, keys);
    features.add_relation(heads, word, keys);
  }
  std::uint64_t digest = 0;
  for (const std::uint64_t key : keys.ids) digest = hash_combine(digest, key);
  return digest;
}

}  // namespace

TEST_CASE("the keys of arc features, which saved parsers depend on, do not change") {
  CHECK(digest_of_arcs("Ana reads the letters") == 1151943843996260022U);
  CHECK(digest_of_arcs("ANA Reads the letters") == digest_of_arcs("Ana reads the letters"));
}
