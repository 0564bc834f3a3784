#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("another name for O is read as O, with a notice") {
  for (const std::string outside : {"0", "_", "-", "Other"}) {
    CAPTURE(outside);
    const std::string text = replace_all(
        "Mira\tB-PER\nKask\tI-PER\nleft\t@\nthe\t@\nold\t@\ntown\t@\nTartu\tB-LOC\n", "@", outside);
    CHECK(outline(text) == "Mira/B-PER Kask/I-PER left/O the/O old/O town/O Tartu/B-LOC");
    check_says(notices_of(text), {"is read as O"});
  }
  CHECK(outline("Ana NNP B-PER\nran VBD 0\nfar RB 0\n") == "Ana+NNP/B-PER ran+VBD/O far+RB/O");
}

TEST_CASE("labels that may mean what they say stay as they are") {
  const std::string text = "Ana B-PER\nran _\nfar _\n";
  CHECK(outline(text, {.has_partial_labels = true}) == "Ana/B-PER ran/_ far/_");
  CHECK(outline(text, {.scheme = Scheme::none}) == "Ana/B-PER ran/_ far/_");
  CHECK(outline("Ana B-PER\nran O\nfar _\n") == "Ana/B-PER ran/O far/_");
  CHECK(outline("dogs NOUN\netc X\n- -\nhas V-S\n") == "dogs/NOUN etc/X -/- has/V-S");
}

TEST_CASE("a prefix may follow its type") {
  CHECK(outline("Mira PER-B\nKask PER-I\nleft O\nTartu LOC_B\n") ==
        "Mira/B-PER Kask/I-PER left/O Tartu/B-LOC");
}

TEST_CASE("X carries a word's label over its later pieces") {
  CHECK(outline("Mi B-PER\n##r X\n##a X\nle O\n##ft X\nTartu B-LOC\n") ==
        "Mi/B-PER ##r/I-PER ##a/I-PER le/O ##ft/O Tartu/B-LOC");
  CHECK(outline("Mi S-PER\n##r X\n##a X\nle O\n") == "Mi/B-PER ##r/I-PER ##a/E-PER le/O");
}

TEST_CASE("neighbours stay apart in the IOE schemes") {
  CHECK(outline("Ana I-PER\nLee E-PER\nBo E-PER\nran O\n\nCy E-PER\n") ==
        "Ana/B-PER Lee/I-PER Bo/B-PER ran/O | Cy/B-PER");
  CHECK(outline("Ana I-PER\nLee E-PER\nBo I-PER\nran O\n") == "Ana/B-PER Lee/I-PER Bo/B-PER ran/O");
}
