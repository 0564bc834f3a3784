#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

namespace {

std::string brat_outline(std::string_view annotations, std::string_view text,
                         bool repairs = false) {
  return outline(annotations, {.repairs_spans = repairs, .annotated_text = bytes_of(text)});
}

}  // namespace

TEST_CASE("brat's spans point into the text beside them") {
  CHECK(brat_outline("T1\tPER 0 9\tMira Kask\nR1\tLeft Arg1:T1 Arg2:T2\nT2\tLOC 15 20\tTartu\n"
                     "A1\tSure T1\n#1\tAnnotatorNotes T1\ta note\n",
                     "Mira Kask left Tartu.\n") == "Mira/B-PER Kask/I-PER left/O Tartu/B-LOC ./O");
  check_says(outline("T1\tPER 0 9\tMira Kask\n"), {"brat", ".txt"});
  check_says(brat_outline("T1\tPER 0 3\tAna\nT2\tPER 4 7\tBob\n", "Ana ran"), {"f:2:", "\"Bob\""});
}

TEST_CASE("brat's offsets hold though the text's line ends have changed since") {
  const std::string expected = "Hi/O ./O | Ana/B-PER";
  CHECK(brat_outline("T1\tPER 4 7\tAna\r\n", "Hi.\r\nAna") == expected);
  CHECK(brat_outline("T1\tPER 5 8\tAna\n", "Hi.\r\nAna") == expected);
  CHECK(brat_outline("T1\tPER 5 8\tAna\n", "Hi.\nAna") == expected);
  CHECK(brat_outline("T1\tPER 5 8\tAna\n", "\xef\xbb\xbfHi.\nAna") == expected);
}

TEST_CASE("a brat span in pieces is whole across a line end, and else is reported") {
  CHECK(brat_outline("T1\tPER 0 4;5 9\tMira Kask\n", "Mira\nKask") == "Mira/B-PER Kask/I-PER");
  const std::string pieces = "T1\tLOC 0 5;16 23\tNorth America\n";
  check_says(brat_outline(pieces, "North and South America"),
             {"f:1:", "discontinuous", "--repair-spans"});
  CHECK(brat_outline(pieces, "North and South America", true) ==
        "North/B-LOC and/O South/O America/B-LOC");
}
