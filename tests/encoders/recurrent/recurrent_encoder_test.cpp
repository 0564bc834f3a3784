#include <trellis/base/format.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/model/tagger.hpp>

#include <doctest/doctest.h>

#include <cmath>

#include "support/recurrent.hpp"
#include "support/training.hpp"

namespace trellis::testing {
namespace {

std::shared_ptr<const Model> recurrent_model(
    const std::map<std::string, std::string>& changes = {}) {
  TrainOptions options = tiny_recurrent(changes);
  options.clusters = {"clusters", "01 Ana\n01 Bo\n10 we\n"};
  return std::make_shared<Model>(train(corpus_of_names(), options));
}

std::vector<float> node_scores(Tagger& tagger, const Sentence& sentence) {
  const Lattice& lattice = tagger.score(sentence);
  std::vector<float> scores;
  for (int token = 0; token < lattice.tokens(); ++token) {
    scores.insert(scores.end(), lattice.node(token), lattice.node(token) + lattice.labels());
  }
  return scores;
}

std::vector<float> fresh_scores(const std::shared_ptr<const Model>& model,
                                const Sentence& sentence) {
  Tagger tagger(model);
  return node_scores(tagger, sentence);
}

TEST_CASE("a recurrent model scores the same after a save, and nearly so as int8") {
  const Sentence sentence = sentence_of("Ana flew to Zorp 😀 in 1999");
  for (const std::string cell : {"rnn", "gru", "lstm"}) {
    const auto model = recurrent_model({{"encoder", cell}, {"layers", "2"}, {"hidden-size", "32"}});
    const std::vector<float> scores = fresh_scores(model, sentence);
    const std::string bytes = save_model(*model);
    CHECK(fresh_scores(load_model(bytes, "model", small_catalog()), sentence) == scores);

    const std::string small = save_model(compress(*model));
    CHECK(small.size() < bytes.size() / 2);
    const auto loaded = load_model(small, "small");
    const std::vector<float> rounded = fresh_scores(loaded, sentence);
    for (std::size_t index = 0; index < scores.size(); ++index) {
      CHECK(std::abs(rounded[index] - scores[index]) < 0.03);
    }
    CHECK(save_model(compress(*loaded)).size() == small.size());
  }
}

TEST_CASE("the cache of words changes no score, even as it fills and empties") {
  // Projections of 8 KB fill the cache several times with these 6,000 words.
  const auto model = recurrent_model({{"hidden-size", "256"}, {"epochs", "1"}});
  Tagger warm(model);
  for (int round = 0; round < 20; ++round) {
    Sentence sentence = sentence_of("Ana met Ana");
    for (int word = 0; word < 300; ++word) {
      sentence.words().push_back(fmt::format("w{}e{}", round, word));
    }
    const std::vector<float> scores = node_scores(warm, sentence);
    if (round % 6 == 1) CHECK(scores == fresh_scores(model, sentence));
  }
}

TEST_CASE("each direction of a recurrent layer sees only its own side") {
  const auto ends_change = [](const std::string& direction) {
    const auto model = recurrent_model({{"direction", direction}});
    const std::vector<float> one = fresh_scores(model, sentence_of("we met Ana"));
    const std::vector<float> other = fresh_scores(model, sentence_of("we left Ana"));
    return std::pair(one.front() != other.front(), one.back() != other.back());
  };
  CHECK(ends_change("forward") == std::pair(false, true));
  CHECK(ends_change("backward") == std::pair(true, false));
  CHECK(ends_change("both") == std::pair(true, true));
}

TEST_CASE("a recurrent model takes no words, odd words and other spellings of a word") {
  const auto model = recurrent_model();
  Tagger tagger(model);
  CHECK(tagger.tag(Sentence()).labels.empty());
  const std::string long_word(100'000, 'x');
  CHECK(std::isfinite(tagger.tag({.columns = {{"", "\u200b", long_word}}}).score));
  CHECK(node_scores(tagger, sentence_of("Zoe\u0308 don\u2019t")) ==
        node_scores(tagger, sentence_of("Zoë don't")));
}

TEST_CASE("a recurrent model with any size or row changed is refused, or is safe to use") {
  const std::string good = save_model(compress(*recurrent_model()));
  int refused = 0;
  for (const auto& [name, tensor] : Safetensors::parse(good).tensors) {
    if (!name.ends_with(".shape") && !name.ends_with(".rows")) continue;
    for (const char& byte : tensor.bytes) {
      for (const int value : {0, 1, 2, 3, 4, 5, 6, 16, 255}) {
        std::string bytes = good;
        bytes[&byte - good.data()] = static_cast<char>(value);
        seal(bytes);
        try {
          CHECK(std::isfinite(
              Tagger(load_model(bytes, "model")).tag(sentence_of("Ana met Zorp")).score));
        } catch (const Error&) {
          ++refused;
        }
      }
    }
  }
  CHECK(refused > 100);
}

}  // namespace
}  // namespace trellis::testing
