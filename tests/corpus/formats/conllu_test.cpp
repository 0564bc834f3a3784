#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("CoNLL-U gives its syntactic words") {
  const std::string text =
      "# text = Ana im\n"
      "1\tAna\tAna\tPROPN\tNE\t_\t0\troot\t_\tNER=B-PER\n"
      "2-3\tim\t_\t_\t_\t_\t_\t_\t_\t_\n"
      "2\tin\tin\tADP\tAPPR\t_\t1\tcase\t_\t_\n"
      "3\tdem\tder\tDET\tART\tCase=Dat\t1\tdet\t_\t_\n"
      "3.1\t_\t_\t_\t_\t_\t_\t_\t_\t_\n";
  const std::string expected = "Ana+Ana+NE+_/PROPN in+in+APPR+_/ADP dem+der+ART+Case=Dat/DET";
  CHECK(outline(text) == expected);
  CHECK(outline(replace_all(text, "\t", "   ")) == expected);
  CHECK(corpus_from(text, {.label_column = "XPOS"}).sentences[0].labels ==
        StringList{"NE", "APPR", "ART"});
  CHECK(corpus_from(text, {.label_column = "ner"}).sentences[0].labels ==
        StringList{"B-PER", "O", "O"});
  check_says(outline(text, {.label_column = "deps"}), {"deps holds no labels"});
  check_says(outline(text, {.label_column = "tag"}), {"no column \"tag\"", "xpos"});
  check_says(outline(text + text), {"f:8:", "blank line"});
  check_says(outline(text + "4\tx\n"), {"f:7:", "10 cells"});
}

TEST_CASE("CoNLL-U may have any comment, spaces in forms, and an underscore as a word") {
  const std::string text = replace_all(
      "#sent_id=1\n#text=New York _\n#note\twith a tab\n"
      "0.1\t_\t_\t_\t_\t_\t_\t_\t1:dep\t_\n"
      "1\tNew York\t_\tPROPN…Gloss=a city|SpaceAfter=No\n"
      "2\t_\t_\tSYM…_\n\n",
      "…", "\tX\t_\t0\troot\t_\t");
  CHECK(outline(text) == "New York+_+X+_/PROPN _+_+X+_/SYM");
  const std::string only_xpos = replace_all(replace_all(text, "PROPN", "_"), "SYM", "_");
  CHECK(corpus_from(only_xpos).layout.label_column == "xpos");
}

TEST_CASE("any key of MISC can hold the labels") {
  const std::string text =
      "1\tMira\t_\tPROPN\t_\t_\t0\tdep\t_\tSpaceAfter=No|name=B-PER\n"
      "2\tleft\t_\tVERB\t_\t_\t0\tdep\t_\tname=O\n";
  const Corpus corpus = corpus_from(text, {.label_column = "name"});
  CHECK(corpus.sentences[0].labels == StringList{"B-PER", "O"});
  CHECK(corpus_from(text).files[0].choices.other_labels == std::vector<std::string>{"\"name\""});
  CHECK(corpus_from(replace_all(text, "|", " "), {.label_column = "name"}).sentences[0].labels[0] ==
        "B-PER");
  check_says(outline(text, {.label_column = "nome"}), {"no column \"nome\""});
}
