#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("tagged text is cut at each word's last slash") {
  const Corpus corpus = corpus_from("1/2/CD and/or/CC //SYM\n\n\tGo/VB\n");
  CHECK(corpus.sentences[0].words() == StringList{"1/2", "and/or", "/"});
  CHECK(corpus.sentences[1].labels == StringList{"VB"});
  check_says(outline("a/DT b/NN\nc/DT d\n"), {"f:2:", "word/TAG"});
}
