#include <trellis/base/format.hpp>
#include <trellis/corpus/transforms/augmentation.hpp>

#include <doctest/doctest.h>

#include <set>

#include "support/labelled.hpp"

namespace trellis::testing {
namespace {

Corpus corpus_to_vary() {
  return corpus_with({"B-PER O B-LOC", "O B-PER I-PER"}, {"Ana left Oslo", "ask Éva McLean"});
}

std::set<std::string> variations(const Corpus& corpus, const Augmentation& changes) {
  std::set<std::string> lines;
  for (const Sentence& sentence : augment(corpus, changes).sentences) {
    std::string line;
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      line += fmt::format("{}{}/{}", token == 0 ? "" : " ", sentence.words()[token],
                          sentence.labels[token]);
    }
    lines.insert(line);
  }
  return lines;
}

TEST_CASE("a name is swapped for one of its own type, with its labels") {
  CHECK(variations(corpus_to_vary(), {.copies = 50, .swap_names = 1}) ==
        std::set<std::string>{"Ana/B-PER left/O Oslo/B-LOC",
                              "Éva/B-PER McLean/I-PER left/O Oslo/B-LOC", "ask/O Ana/B-PER",
                              "ask/O Éva/B-PER McLean/I-PER"});
  CHECK(variations(corpus_with({"S-X B-X E-X"}, {"a b c"}), {.copies = 50, .swap_names = 1}) ==
        std::set<std::string>{"a/S-X a/S-X", "a/S-X b/B-X c/E-X", "b/B-X c/E-X a/S-X",
                              "b/B-X c/E-X b/B-X c/E-X"});
}

TEST_CASE("case is varied a sentence at a time") {
  CHECK(variations(corpus_to_vary(), {.lower_case = 1}).contains("ask/O éva/B-PER mclean/I-PER"));
  CHECK(variations(corpus_to_vary(), {.upper_case = 1}).contains("ASK/O ÉVA/B-PER MCLEAN/I-PER"));
  CHECK(variations(corpus_to_vary(), {.title_case = 1}).contains("Ask/O Éva/B-PER McLean/I-PER"));

  int lowered = 0;
  for (const Sentence& sentence :
       augment(corpus_to_vary(), {.copies = 1000, .lower_case = 0.2}).sentences) {
    lowered += static_cast<int>(sentence.words()[0] == "ana");
  }
  CHECK(lowered == doctest::Approx(200).epsilon(0.2));
}

TEST_CASE("only a sentence with no closing mark is run into the next") {
  CHECK(variations(corpus_with({"N", "N P", "V"}, {"a", "b !", "c"}), {.join = 1}) ==
        std::set<std::string>{"a/N b/N !/P", "c/V"});
  Corpus names = corpus_with({"I-X", "I-X"}, {"a", "b"});
  names.scheme = Scheme::iob1;
  CHECK(variations(names, {.join = 1}) == std::set<std::string>{"a/I-X b/B-X"});
}

TEST_CASE("variations that cannot be made are refused") {
  CHECK_THROWS_WITH(augment(corpus_with({"DT NN"}), {.swap_names = 0.5}),
                    doctest::Contains("no spans"));
  CHECK_THROWS_WITH(augment(corpus_to_vary(), {.lower_case = 0.6, .upper_case = 0.6}),
                    doctest::Contains("one case"));
}

}  // namespace
}  // namespace trellis::testing
