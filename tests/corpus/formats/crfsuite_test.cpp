#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("CRFsuite items have attributes, values and weights") {
  const Corpus corpus =
      corpus_from("@weight:2\n\\:\tw[0]=12\\:30\tx:-0.5\nA\tp=a\\\\b\n\nB\tp=c\n");
  CHECK(outline(corpus) == "12:30/: /A | /B");
  const Sentence& sentence = corpus.sentences[0];
  CHECK(sentence.attributes.names == StringList{"w[0]=12:30", "x", "p=a\\b"});
  CHECK(sentence.attributes.values == std::vector<float>{1, -0.5, 1});
  CHECK(sentence.attributes.of(1) == Range{2, 3});
  CHECK(sentence.weight == 2);
  CHECK(corpus.sentences[1].weight == 1);
  check_says(outline("A\tw=a\nB\tw=http://b\n"), {"f:2:", "\\:"});
}

TEST_CASE("an attribute with nothing after its colon has the value 1") {
  const Corpus corpus = corpus_from("B-PER\tw[0]=Ana\tpos:\n", {.format = Format::crfsuite});
  CHECK(corpus.sentences[0].attributes.names[1] == "pos");
  CHECK(corpus.sentences[0].attributes.values[1] == 1);
}
