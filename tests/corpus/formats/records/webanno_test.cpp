#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

namespace {

std::string webanno_export(std::string_view rows) {
  return "#FORMAT=WebAnno TSV 3.3\n"
         "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue\n"
         "#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value\n\n\n"
         "#Text=Left out\n" +
         replace_all(std::string(rows), " ", "\t");
}

}  // namespace

TEST_CASE("WebAnno's ids tie the tokens of a span together") {
  const std::string text = webanno_export(
      "1-1 0-4 Mira NNP Q1[1] PER[1] \n1-2 5-9 Kask NNP Q1[1] PER[1] \n1-3 10-12 Bo NNP * PER \n"
      "1-4 13-14 \\_ SYM _ _ \n\n#Text=Chef\n2-1 15-19 Chef NN * job\\_title \n");
  CHECK(outline(text) == "Mira/B-PER Kask/I-PER Bo/B-PER _/O | Chef/B-job_title");
  CHECK(outline(text, {.label_column = "pos"}) == "Mira/NNP Kask/NNP Bo/NNP _/SYM | Chef/NN");
  CHECK(outline(replace_all(text, "1-3", "\t\n1-3")) == outline(text));
  CHECK(corpus_from(text).documents().size() == 1);
  CHECK(corpus_from(text).files[0].choices.other_labels.size() == 2);
  check_says(outline(text, {.label_column = "chunk"}), {"no layer \"chunk\"", "NamedEntity.value"});
}

TEST_CASE("stacked annotations, and those on part of a token, are reported") {
  const std::string stacked =
      webanno_export("1-1 0-5 Tartu NNP *[1]|*[2] ORG[1]|LOC[2]\n1-2 6-9 Uni NNP *[1] ORG[1]\n");
  check_says(outline(stacked), {"f:7:", "overlaps"});
  CHECK(outline(stacked, {.repairs_spans = true}) == "Tartu/B-ORG Uni/I-ORG");
  const std::string part = webanno_export("1-1 0-8 Oslo-led JJ _ _\n1-1.1 0-4 Oslo _ * LOC\n");
  check_says(outline(part), {"f:8:", "\"Oslo\"", "off a token boundary"});
  CHECK(outline(part, {.repairs_spans = true}) == "Oslo-led/B-LOC");
  check_says(
      outline(webanno_export("1-1 0-7 ex-Oslo JJ *[3] LOC[3]\n1-1.1 3-7 Oslo _ *[3] LOC[3]\n")),
      {"\"Oslo\"", "off a token boundary"});
}
