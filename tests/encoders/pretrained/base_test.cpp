#include <doctest/doctest.h>
#include <trellis/encoders/pretrained/word_states.hpp>
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/train/base_trial.hpp>

#include <support/recurrent.hpp>
#include <support/tiny_bert.hpp>
#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

Pretrained bert_as_base() { return {tiny_bert(tiny_transformer(0)), "bert"}; }
Pretrained lstm_as_base() { return {trained(corpus_of_names(), tiny_recurrent()), "lstm"}; }

TrainOptions on_base(Pretrained base, const std::string& settings = "") {
  TrainOptions options = options_of(settings);
  options.base = std::move(base);
  return options;
}

Corpus only_in_bert() {
  return slash_corpus(
      "Ana/B-PER met/O Bo/B-PER Zorps/I-PER ./O\nthe/O Oslo/B-LOC\nBo/B-PER ran/O\n");
}

}  // namespace

TEST_CASE("a head on a base's states scores as the one encoder that they become") {
  const Sentence sentence = sentence_of("Ana met Zorps in Oslo . the a in the met Bo Zorp ran");
  for (const Pretrained& pretrained : {bert_as_base(), lstm_as_base()}) {
    const Base& base = pretrained.states->base();
    Random random(4);
    Linear head{Block("weights", {3, base.width()}), Block("bias", {1, 3})};
    randomize(head.weights, random);
    randomize(head.bias, random);
    Buffer states;
    base.read(std::array{&sentence}, states.zeros(sentence.size(), base.width()));

    Lattice lattice;
    lattice.reset(static_cast<int>(sentence.size()), 3);
    const auto whole = base.with_head(head);
    whole->make_workspace()->encode(sentence, lattice);
    for (int token = 0; token < lattice.tokens(); ++token) {
      for (int label = 0; label < 3; ++label) {
        double score = head.bias.at(0, label);
        for (std::size_t at = 0; at < base.width(); ++at) {
          score += head.weights.at(label, at) * states.row(token)[at];
        }
        CHECK(lattice.node(token)[label] == doctest::Approx(score).epsilon(1e-4));
      }
    }
  }
}

TEST_CASE("a sentence's states do not depend on those that are read with it") {
  const Corpus corpus = corpus_of_names();
  for (const Pretrained& pretrained : {bert_as_base(), lstm_as_base()}) {
    const Base& base = pretrained.states->base();
    const Sentence& second = corpus.sentences[2];
    const std::size_t before = corpus.sentences[0].size();
    Buffer alone;
    Buffer together;
    base.read(std::array{&second}, alone.zeros(second.size(), base.width()));
    base.read(std::array{corpus.sentences.data(), &second},
              together.zeros(before + second.size(), base.width()));
    CHECK(std::equal(alone.data, alone.row(alone.rows), together.row(before)));
  }
}

TEST_CASE("a frozen base reads each sentence once, however often it is trained on") {
  const Pretrained base = bert_as_base();
  Corpus corpus = corpus_of_names();
  train(corpus, on_base(base));
  CHECK(base.states->sentences_read() == corpus.sentences.size());
  corpus.sentences.push_back(only_in_bert().sentences[0]);
  train(corpus, on_base(base, "seed=2"));
  CHECK(base.states->sentences_read() == corpus.sentences.size());
}

TEST_CASE("a model on a base, frozen or tuned, is whole: it is saved, compressed and goes on") {
  for (const Pretrained& base : {bert_as_base(), lstm_as_base()}) {
    for (const char* settings : {"", "tune=all epochs=40 rate=0.02", "model=perceptron",
                                 "optimizer=lbfgs", "features=none"}) {
      INFO(base.name, " ", std::string(settings));
      const auto model =
          load_model(save_model(train(only_in_bert(), on_base(base, settings))), "m");
      CHECK(labels_for(model, "Ana met Bo Zorps .") == "B-PER O B-PER I-PER O");
      const auto small = load_model(save_model(compress(compress(*model))), "m");
      CHECK(labels_for(small, "the Oslo") == "O B-LOC");
      const auto heir = trained(slash_corpus("Bo/B-PER met/O Lima/B-LOC\n"), {.init = small});
      CHECK(labels_for(heir, "Bo met Lima") == "B-PER O B-LOC");
      CHECK(labels_for(trained(only_in_bert(), on_base({small, "again"})), "Bo ran") == "B-PER O");
    }
  }
}

TEST_CASE("the gradient through a head, and through pooled layers, matches finite differences") {
  const auto pooled = trained(only_in_bert(), on_base(bert_as_base()));
  for (const TrainOptions& options :
       {on_base(bert_as_base()), TrainOptions{.init = pooled, .tuning = Tuning::all}}) {
    Corpus corpus = only_in_bert();
    Recipe recipe(options);
    const Dataset dataset = recipe.take_corpus(corpus, {});
    const auto network =
        recipe.assemble({&corpus, &dataset.labels}, dataset, {.dropout = 0.1F, .threads = 1});
    const std::array<std::size_t, 3> batch{0, 1, 2};
    GradientSum gradient(network->parameters());
    GradientSum unused(network->parameters());
    Random random(5);
    for (const Parameter& parameter : network->parameters()) {
      if (parameter.weights->name.starts_with("bert.classifier"))
        randomize(*parameter.weights, random);
    }
    network->run(batch, {0, 5}, gradient);
    int checked = 0;
    for (std::size_t index = 0; index < network->parameters().size(); ++index) {
      Block& block = *network->parameters()[index].weights;
      if (!block.name.starts_with("bert.") && !block.name.starts_with("head.")) continue;
      const Block original = block;
      Block direction = block;
      randomize(direction, random);
      const auto loss_at = [&](float step) {
        simd::add_scaled(block.values.data(), direction.values.data(), step, block.values.size());
        const double loss = network->run(batch, {0, 5}, unused);
        block.values = original.values;
        return loss;
      };
      constexpr float step = 2e-3F;
      INFO(block.name);
      CHECK(simd::dot(gradient.part(gradient.values(), index).data(), direction.values.data(),
                      block.values.size()) ==
            doctest::Approx((loss_at(step) - loss_at(-step)) / (2 * step)).epsilon(0.01));
      ++checked;
    }
    CHECK(checked > 0);
  }
}

TEST_CASE(
    "training on a base gives the same model on any number of threads, and after a checkpoint") {
  const Corpus corpus = corpus_of_names();
  Trainer unbroken(corpus, corpus, on_base(lstm_as_base(), "epochs=4 threads=1"));
  while (unbroken.step()) {
  }
  const TrainOptions options = on_base(lstm_as_base(), "epochs=4 threads=3");
  Trainer first(corpus, corpus, options);
  while (first.passes().size() < 2) first.step();
  Trainer second(corpus, corpus, options);
  second.resume(first.checkpoint(), "checkpoint");
  while (second.step()) {
  }
  CHECK(save_model(second.model()) == save_model(unbroken.model()));
}

TEST_CASE("a trial keeps a base that knows what the features cannot, and no other") {
  // No word comes twice, and nothing in a word tells its label: only the base has met them before.
  Random random(6);
  std::string text;
  for (int sentence = 0; sentence < 60; ++sentence) {
    for (int word = 0; word < 4; ++word) {
      text += fmt::format("{:x}/{} ", random.below(1U << 30), random.below(2) == 0 ? "A" : "B");
    }
    text += '\n';
  }
  const auto helps = [](const Corpus& corpus, const Pretrained& base) {
    BaseTrial trial(corpus, {}, base);
    while (trial.step()) {
    }
    return trial.helps();
  };
  const Corpus arbitrary = slash_corpus(text);
  const Pretrained knowing(trained(arbitrary, tiny_recurrent({{"epochs", "60"}, {"rate", "0.03"}})),
                           "m");
  CHECK(helps(arbitrary, knowing));
  CHECK_FALSE(helps(travel_corpus(90), knowing));
}

TEST_CASE("a base is refused where it could do nothing") {
  const auto failure = [](const TrainOptions& options) {
    return error_from([&] { train(only_in_bert(), options); });
  };
  CHECK(failure(on_base(bert_as_base(), "model=hmm")).starts_with("--base goes beside"));
  CHECK(failure(on_base(bert_as_base(), "encoder=lstm")).starts_with("--base goes beside"));
  CHECK(failure(on_base(bert_as_base(), "tune=correction")).starts_with("--tune correction"));
  CHECK(error_from([] {
          Pretrained(trained(only_in_bert()), "m");
        }).starts_with("this model has no network"));
}
