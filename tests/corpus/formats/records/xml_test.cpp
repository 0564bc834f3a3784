#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("an element for each token gives labels, and no spans") {
  const Corpus corpus = corpus_from(
      "<All>\n  <Address><Number>12</Number> <Street>Old</Street> "
      "<Street>Elm</Street></Address>\n</All>\n");
  CHECK(outline(corpus) == "12/Number Old/Street Elm/Street");
  CHECK(scheme_of(corpus) == Scheme::none);
}

TEST_CASE("elements around several words are spans") {
  CHECK(
      outline("<?xml version=\"1.0\"?>\n<dataset>\n<sequence>\n  <author>Kask &amp; Lee.</author>\n"
              "  <title>The End</title>\n</sequence>\n</dataset>") ==
      "Kask/B-author &/I-author Lee/I-author ./I-author The/B-title End/I-title");
  CHECK(outline("<doc><s>It rains</s><s>In <ENAMEX TYPE=\"LOC\">Oslo</ENAMEX></s></doc>") ==
        "It/O rains/O | In/O Oslo/B-LOC");
  CHECK(outline("<PER>Ana</PER> ran\nto <LOC>New York</LOC>\n") ==
        "Ana/B-PER ran/O | to/O New/B-LOC York/I-LOC");
}

TEST_CASE("nested elements are read a layer at a time") {
  const std::string text =
      "<TEI><teiHeader><title>Of <b>no</b> use</title></teiHeader><text><list>"
      "<bibl><name type=\"who\"><first>Ana</first> <last>Lee</last></name>,<lb/>"
      "<title level=\"a\">Ice</title></bibl></list></text></TEI>";
  CHECK(outline(text) == "Ana/B-who Lee/I-who ,/O Ice/B-title.a");
  CHECK(outline(text, {.label_column = "inner"}) == "Ana/B-first Lee/B-last ,/O Ice/B-title.a");
  CHECK(outline(text, {.word_column = "name"}) == "Ana/first Lee/last");
}

TEST_CASE("broken XML is an error with its line") {
  check_says(outline("<a>\n<s><x>1</x></s>\n<s><x>2</y></s>\n</a>"), {"f:3:", "not valid XML"});
  check_says(outline("<a>\n<s><x>&#xD800;</x></s></a>"), {"f:2:", "no character"});
  check_says(outline("<?xml version=\"1.0\"?><a>Only text</a>"), {"no element here"});
  std::string deep = "<?xml version=\"1.0\"?>";
  for (int level = 0; level < 100'000; ++level) deep += "<a b=\"/>\"><!-- </a> -->";
  check_says(outline(deep), {"nest more than"});
}
