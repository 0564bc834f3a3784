#include <doctest/doctest.h>
#include <support/labelled.hpp>
#include <support/public_corpora.hpp>
#include <trellis/corpus/tokenizer_fit.hpp>

#include <utility>

using namespace trellis;

namespace {

std::string fitted_to(const std::vector<std::string>& sentences) {
  return std::string(tokenizer_names[fit_tokenizer(testing::corpus_with(sentences))]);
}

}  // namespace

TEST_CASE("a few sentences are enough to show their tokenizer") {
  CHECK(fitted_to({"I do n't like well - known songs ."}) == "ud");
  CHECK(fitted_to({"-LRB- Mr. Li does n't like well-known songs . -RRB-"}) == "penn");
  CHECK(fitted_to({"200 g all-purpose flour", "1/2 cup milk , warm"}) == "fine");
  CHECK(fitted_to({"我 在 北 京 住 了 1 2 年 。"}) == "characters");
  CHECK(fitted_to({"Ana, who didn't run, won."}) == "whitespace");
  CHECK(fitted_to({"我们 在 北京 工作 。"}) == "whitespace");
  CHECK(fitted_to({"Il visite l' Europe , dit - elle ."}) == "ud");
}

TEST_CASE("with nothing to go by, the tokenizer is ud") {
  CHECK(fitted_to({}) == "ud");
  CHECK(fitted_to({"the dog runs", "a cat sleeps"}) == "ud");
}

namespace {

std::string fitted_to_public_corpus() {
  const std::string bytes = testing::public_corpus();
  Corpus corpus;
  corpus.read(bytes_of(bytes), "corpus", {});
  return std::string(tokenizer_names[fit_tokenizer(corpus)]);
}

}  // namespace

TEST_CASE("EWT gets the tokenizer that made it" *
          testing::needs_corpus("ud-english-ewt/en_ewt-ud-dev.conllu")) {
  CHECK(fitted_to_public_corpus() == "ud");
}

TEST_CASE("Universal NER gets the tokenizer that made it" *
          testing::needs_corpus("uner-english-ewt/en_ewt-ud-dev.iob2")) {
  CHECK(fitted_to_public_corpus() == "ud");
}

TEST_CASE("CoNLL-2000 gets the tokenizer that made it" *
          testing::needs_corpus("conll2000/test.txt")) {
  CHECK(fitted_to_public_corpus() == "penn");
}

TEST_CASE("GMB gets the tokenizer that made it" *
          testing::needs_corpus("gmb-course/GMB_dataset_utf8.txt")) {
  CHECK(fitted_to_public_corpus() == "penn");
}

TEST_CASE("CrossNER gets the tokenizer that made it" *
          testing::needs_corpus("crossner/ai/train.txt")) {
  CHECK(fitted_to_public_corpus() == "penn");
}

TEST_CASE("Marathi gets the tokenizer that made it" *
          testing::needs_corpus("ud-marathi-ufal/mr_ufal-ud-train.conllu")) {
  CHECK(fitted_to_public_corpus() == "ud");
}

TEST_CASE("Chinese gets the tokenizer that made it" *
          testing::needs_corpus("ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu")) {
  CHECK(fitted_to_public_corpus() == "whitespace");
}
