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

TEST_CASE("public corpora get the tokenizers that made them") {
  for (const auto& [name, tokenizer] : std::vector<std::pair<std::string, std::string>>{
           {"ud-english-ewt/en_ewt-ud-dev.conllu", "ud"},
           {"uner-english-ewt/en_ewt-ud-dev.iob2", "ud"},
           {"conll2000/test.txt", "penn"},
           {"gmb-course/GMB_dataset_utf8.txt", "penn"},
           {"crossner/ai/train.txt", "penn"},
           {"ud-marathi-ufal/mr_ufal-ud-train.conllu", "ud"},
           {"ud-chinese-gsdsimp/zh_gsdsimp-ud-dev.conllu", "whitespace"}}) {
    const auto bytes = testing::public_corpus(name);
    if (!bytes) continue;
    Corpus corpus;
    corpus.read(bytes_of(*bytes), name, {});
    CHECK_MESSAGE(std::string(tokenizer_names[fit_tokenizer(corpus)]) == tokenizer,
                  corpus.files[0].name);
  }
}
