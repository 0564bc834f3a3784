#include <trellis/base/random.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>
#include <trellis/encoders/sparse/sparse_encoder.hpp>
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/model/tagger.hpp>
#include <trellis/train/recipe.hpp>

#include <doctest/doctest.h>

#include <cmath>
#include <numeric>

#include "support/recurrent.hpp"
#include "support/tiny_bert.hpp"

namespace trellis::testing {
namespace {

// Moves each block along a direction of its own, and compares the change in the loss with what the
// gradient foretells. Half of the direction is the gradient's sign, to rise above rounding.
void check_recurrent_gradient(const TrainOptions& options, Corpus corpus = corpus_of_names()) {
  const Dataset dataset = Dataset::of(corpus, false, {});
  const Recipe recipe(options);
  const TrainingData data{&corpus, &dataset.labels, Tokenizer::whitespace};
  const auto network = recipe.assemble(data, dataset, recipe.plan(data));
  Random random(7);
  for (const Parameter& parameter : network->parameters()) {
    Block& block = *parameter.weights;
    for (std::size_t index = 0; index < block.values.size(); ++index) {
      if (index % block.stride() < block.shape.columns) {
        block.values[index] = static_cast<float>(random.uniform() - 0.5);
      }
    }
  }
  std::vector<std::size_t> all(corpus.sentences.size());
  std::iota(all.begin(), all.end(), 0);
  GradientSum gradient(network->parameters());
  GradientSum unused(network->parameters());
  network->run(all, {.seed = 3}, gradient);

  for (std::size_t index = 0; index < network->parameters().size(); ++index) {
    Block& block = *network->parameters()[index].weights;
    const std::span<const float> derivatives = gradient.part(gradient.values(), index);
    const Floats start = block.values;
    Floats direction(start.size());
    double foretold = 0;
    for (std::size_t at = 0; at < start.size(); ++at) {
      if (at % block.stride() >= block.shape.columns) continue;
      direction[at] =
          static_cast<float>(4 * random.uniform() - 2) + std::copysign(1.0F, derivatives[at]);
      foretold += direction[at] * derivatives[at];
    }
    if (!block.name.starts_with("recurrent")) continue;
    constexpr float step = 1e-3F;
    const auto loss_at = [&](float distance) {
      simd::add_scaled(block.values.data(), direction.data(), distance, start.size());
      const double loss = network->run(all, {.seed = 3}, unused);
      block.values = start;
      return loss;
    };
    CAPTURE(block.name);
    CHECK(std::abs(foretold) > 0.01);
    CHECK((loss_at(step) - loss_at(-step)) / (2 * step) ==
          doctest::Approx(foretold).epsilon(0.005));
  }
}

std::string recurrent_bytes(const TrainOptions& options) {
  return save_model(train(corpus_of_names(), options));
}

TEST_CASE("every recurrent layer's gradient matches finite differences") {
  for (const std::string cell : {"rnn", "gru", "lstm"}) {
    for (const std::string direction : {"both", "forward", "backward"}) {
      CAPTURE(cell);
      CAPTURE(direction);
      check_recurrent_gradient(
          tiny_recurrent({{"encoder", cell}, {"direction", direction}, {"layers", "2"}}));
    }
  }
  check_recurrent_gradient(
      tiny_recurrent({{"model", "local"}, {"dropout", "0"}, {"hidden-size", "24"}}));
}

TEST_CASE("pieces, clusters, vectors and a template's columns have gradients too") {
  Corpus corpus = corpus_of_names();
  for (Sentence& sentence : corpus.sentences) sentence.columns.push_back(sentence.labels);
  TrainOptions options = tiny_recurrent();
  options.encoders.get<RecurrentSetup>().word_size.reset();
  options.encoders.get<RecurrentSetup>().vectors = {"vectors", "ana 1 2 3\nparis 3 2 1\n"};
  options.encoders.get<RecurrentSetup>().pieces = tiny_bert()->encoders[0];
  options.encoders.get<RecurrentSetup>().piece_size = 8;
  options.clusters = {"clusters", "01 Ana\n01 Bo\n10 we\n"};
  options.encoders.get<SparseSetup>().feature_template = {"template", "U0:%x[0,1]\nB\n"};
  check_recurrent_gradient(options, corpus);
  const Model model = train(corpus, options);
  CHECK(model.trained().find<RecurrentEncoder>()->embeddings().size() == 6);
}

TEST_CASE("each cell learns a small corpus under each objective") {
  const auto learns = [](const std::string& cell, const std::string& kind) {
    CAPTURE(cell);
    CAPTURE(kind);
    const auto options = tiny_recurrent({{"encoder", cell},
                                         {"model", kind},
                                         {"epochs", "60"},
                                         {"rate", "0.03"},
                                         {"dropout", "0.1"},
                                         {"batch", "4"}});
    Tagger tagger(std::make_shared<Model>(train(corpus_of_names(), options)));
    for (const Sentence& sentence : corpus_of_names().sentences) {
      StringList found;
      for (const int label : tagger.tag(sentence).labels) {
        found.push_back(tagger.model().labels.name(label));
      }
      CHECK(found == sentence.labels);
    }
  };
  for (const char* cell : {"rnn", "gru", "lstm"}) learns(cell, "crf");
  for (const char* kind : {"local", "memm", "ssvm", "search"}) learns("lstm", kind);
}

TEST_CASE("a recurrent model is the same bytes on any number of threads") {
  const auto bytes_on = [](const std::string& threads, const std::string& seed) {
    return recurrent_bytes(tiny_recurrent(
        {{"threads", threads}, {"seed", seed}, {"clip", "0.1"}, {"features", "word"}}));
  };
  const bool is_same = bytes_on("1", "1") == bytes_on("3", "1");
  const bool ignores_seed = bytes_on("1", "1") == bytes_on("1", "2");
  CHECK(is_same);
  CHECK_FALSE(ignores_seed);
}

TEST_CASE("a recurrent run resumes to the weights of an unbroken one") {
  Trainer first(corpus_of_names(), {}, tiny_recurrent({{"batch", "3"}}));
  while (first.step()) {
  }
  const TrainOptions longer = tiny_recurrent({{"batch", "3"}, {"epochs", "5"}});
  Trainer second(corpus_of_names(), {}, longer);
  second.resume(first.checkpoint(), "checkpoint");
  while (second.step()) {
  }
  const bool is_same = save_model(second.model()) == recurrent_bytes(longer);
  CHECK(is_same);

  Trainer other(corpus_of_names(), {}, tiny_recurrent({{"batch", "3"}, {"direction", "forward"}}));
  CHECK_THROWS_WITH(other.resume(first.checkpoint(), "checkpoint"),
                    doctest::Contains("other options"));
}

TEST_CASE("a network goes on from a compressed one, and keeps what it knew of each label") {
  const Model first = train(
      corpus_of_names(),
      tiny_recurrent({{"epochs", "60"}, {"rate", "0.03"}, {"dropout", "0.1"}, {"batch", "4"}}));
  TrainOptions options{.encoder = "lstm", .epochs = 1};
  options.init = std::make_shared<Model>(compress(first));
  const Corpus other = corpus_with({"B-ANIMAL O B-LOC O B-PER"}, {"Rex left Lima with Bo"});
  Tagger tagger(std::make_shared<Model>(train(other, options)));
  StringList found;
  for (const int label : tagger.tag(corpus_of_names().sentences[0]).labels) {
    found.push_back(tagger.model().labels.name(label));
  }
  CHECK(found == corpus_of_names().sentences[0].labels);

  options.encoders.get<RecurrentSetup>().layers = 2;
  CHECK_THROWS_WITH(train(other, options), doctest::Contains("--init settles"));
  options.encoder = "gru";
  CHECK_THROWS_WITH(train(other, options), doctest::Contains("needs --encoder lstm"));
}

TEST_CASE("a model's sparse features go on with it, also those that the new corpus lacks") {
  const Model first =
      train(corpus_of_names(), tiny_recurrent({{"features", "default"}, {"epochs", "5"}}));
  const Corpus other = corpus_with({"B-ANIMAL O B-LOC O B-PER"}, {"Rex left Lima with Bo"});
  for (const Model& start : {first, compress(first, 0)}) {
    TrainOptions options{.encoder = "lstm", .epochs = 1};
    options.set("rate", "0.000001");
    options.init = std::make_shared<Model>(start);
    const Model second = train(other, options);
    const FeatureTable& before = start.trained().find<SparseEncoder>()->nodes();
    const FeatureTable& after = second.trained().find<SparseEncoder>()->nodes();
    REQUIRE(before.index.size() > 100);
    CHECK(second.temperature == start.temperature);
    for (std::uint32_t row = 0; row < before.index.size(); row += 7) {
      const std::uint32_t kept = after.index.find(before.index.keys()[row]);
      CHECK((kept == KeyIndex::missing ? 0 : after.weights.at(kept, second.labels.find("B-PER"))) ==
            doctest::Approx(before.weights.at(row, start.labels.find("B-PER"))).epsilon(1e-4));
    }
    options.encoders.get<SparseSetup>().preset = Preset::none;
    CHECK(train(other, options).trained().find<SparseEncoder>() == nullptr);
  }
}

TEST_CASE("clipping changes only the steps that are past its limit") {
  const auto bias_with = [](const std::string& clip) {
    const Model model = train(corpus_of_names(), tiny_recurrent({{"clip", clip}, {"batch", "2"}}));
    return model.trained().find<RecurrentEncoder>()->network().output.bias.values;
  };
  CHECK(bias_with("0") == bias_with("1000"));
  CHECK(bias_with("0") != bias_with("0.1"));
}

TEST_CASE("recurrent options that make no sense are refused") {
  const auto refuses = [](const std::map<std::string, std::string>& changes, const char* cause) {
    CHECK_THROWS_WITH(train(corpus_of_names(), tiny_recurrent(changes)), doctest::Contains(cause));
  };
  refuses({{"encoder", "features"}}, "are for --encoder lstm");
  refuses({{"model", "hmm"}}, "takes no features or encoder");
  refuses({{"optimizer", "lbfgs"}}, "online optimizer");
  refuses({{"optimizer", "sgd"}, {"clip", "1"}}, "--clip is for");
  refuses({{"word-size", "0"}, {"shape-size", "0"}, {"character-size", "0"}},
          "never see the words");
  refuses({{"piece-size", "8"}}, "--pieces");
  refuses({{"hidden-size", "5000"}}, "from 1 to 1024");
}

}  // namespace
}  // namespace trellis::testing
