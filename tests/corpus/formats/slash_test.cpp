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

TEST_CASE("bars and underscores join words to their tags too") {
  CHECK(outline("Mira|NNP|B-PER ran|VBD|O .|.|O\nOle|NNP|B-PER ||SYM|O\n") ==
        "Mira+NNP/B-PER ran+VBD/O .+./O | Ole+NNP/B-PER |+SYM/O");
  CHECK(outline("Mira|NNP|B-PER ran|VBD|O\n", {.label_column = "1"}) == "Mira+B-PER/NNP ran+O/VBD");
  CHECK(outline("Mira/NNP/B-PER ran/VBD/O\n") == "Mira+NNP/B-PER ran+VBD/O");
  CHECK(outline("The_DT snake_case_NN ran_VBD ._.\n") == "The/DT snake_case/NN ran/VBD ./.");
  CHECK(outline("Mira_B-first_name ran_O\n") == "Mira/B-first_name ran/O");
  CHECK(outline("New_York B_LOC\nSan_Jose B_LOC\nran O\n") ==
        "New_York/B_LOC San_Jose/B_LOC ran/O");
}
