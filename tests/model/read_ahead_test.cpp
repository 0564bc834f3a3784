#include <trellis/base/random.hpp>
#include <trellis/model/compression.hpp>
#include <trellis/model/read_ahead.hpp>

#include <doctest/doctest.h>

#include "support/recurrent.hpp"
#include "support/tiny_bert.hpp"
#include "support/training.hpp"

namespace trellis::testing {
namespace {

std::vector<Sentence> sentences_of_all_lengths() {
  const std::vector<std::string> words{"Ana", "flew", "to", "Zorp", "in", "1999", "we", "met", "."};
  Random random(5);
  std::vector<Sentence> sentences(90);
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    sentences[index].columns.resize(1);
    const std::size_t length = index == 40 ? 600 : index % 30 == 0 ? 0 : 1 + random.below(20);
    for (std::size_t token = 0; token < length; ++token) {
      sentences[index].words().push_back(words[random.below(words.size())]);
    }
  }
  return sentences;
}

void check_batches_change_nothing(const std::shared_ptr<const Model>& model) {
  std::vector<Sentence> sentences = sentences_of_all_lengths();
  Tagger tagger(model);
  REQUIRE(tagger.gains_by_batches());
  std::vector<double> alone;
  alone.reserve(sentences.size());
  for (const Sentence& sentence : sentences) alone.push_back(tagger.tag(sentence).score);

  std::vector<double> streamed;
  {
    ReadAhead ahead(tagger);
    std::size_t read = 0;
    const auto copy_next = [&](Sentence& sentence) {
      if (read == sentences.size()) return false;
      sentence = sentences[read++];
      return true;
    };
    while (const Sentence* next = ahead.next(copy_next))
      streamed.push_back(tagger.tag(*next).score);
  }
  CHECK(streamed == alone);

  {
    const Expected expected(tagger, sentences);
    for (const std::size_t index : {1, 2, 2, 7, 3, 89, 40, 41, 1}) {
      CHECK(tagger.tag(sentences[index]).score == alone[index]);
      if (index == 7) CHECK(tagger.tag(Sentence(sentences[50])).score == alone[50]);
    }
  }
  sentences[2] = sentences[5];
  CHECK(tagger.tag(sentences[2]).score == alone[5]);
}

TEST_CASE("a network scores a sentence in a batch exactly as it does alone") {
  for (const Model& model : {train(corpus_of_names(), tiny_recurrent({})), *tiny_bert()}) {
    check_batches_change_nothing(std::make_shared<Model>(model));
    check_batches_change_nothing(std::make_shared<Model>(compress(model)));
  }
}

}  // namespace
}  // namespace trellis::testing
