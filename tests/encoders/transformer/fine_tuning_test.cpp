#include <doctest/doctest.h>
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/model/tagger.hpp>
#include <trellis/train/optimizers/adam.hpp>
#include <trellis/train/recipe.hpp>
#include <trellis/train/trainer.hpp>

#include <array>
#include <cmath>
#include <support/tiny_bert.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

// The last sentence needs two windows.
Corpus names_corpus() {
  return corpus_with(
      {"B-PER O B-PER I-PER O", "O O", "B-PER O O O O O O O O O B-PER I-PER"},
      {"Ana met Bo Zorps .", "the Oslo", "Bo ran in Oslo . the a in the met Ana Zorp"});
}

TrainOptions fine_tuning(ModelKind kind = ModelKind::crf) {
  return {.model = kind, .encoder = "bert", .init = tiny_bert(), .tuning = Tuning::all};
}

// A network of the tiny BERT, run on `copies` of each sentence as one batch.
struct FineTuningRig {
  Corpus corpus = names_corpus();
  Dataset dataset = Dataset::of(corpus, false, {});
  std::unique_ptr<Network> network;
  std::vector<std::size_t> batch;

  FineTuningRig(ModelKind kind, float dropout, std::size_t copies = 1)
      : network(Recipe(fine_tuning(kind))
                    .assemble({&corpus, &dataset.labels}, dataset,
                              {.dropout = dropout, .threads = 1})) {
    for (std::size_t item = 0; item < 3 * copies; ++item) batch.push_back(item % 3);
  }

  double run(GradientSum& sum) {
    sum.clear(network->pool());
    return network->run(batch, {0, 5}, sum);
  }

  // Compares each block's gradient with finite differences, along a random direction.
  void check_gradient() {
    GradientSum gradient(network->parameters());
    GradientSum unused(network->parameters());
    run(gradient);
    Random random(9);
    for (std::size_t index = 0; index < network->parameters().size(); ++index) {
      Block& block = *network->parameters()[index].weights;
      if (!block.name.starts_with("bert.")) continue;
      const Block original = block;
      Block direction = block;
      randomize(direction, random);
      const auto loss_at = [&](float step) {
        simd::add_scaled(block.values.data(), direction.values.data(), step, block.values.size());
        const double loss = run(unused);
        block.values = original.values;
        return loss;
      };
      constexpr float step = 2e-3F;
      const double measured = (loss_at(step) - loss_at(-step)) / (2 * step);
      const double derived = simd::dot(gradient.part(gradient.values(), index).data(),
                                       direction.values.data(), block.values.size());
      INFO(block.name);
      CHECK(derived ==
            doctest::Approx(measured).epsilon(0.005).scale(static_cast<double>(batch.size()) / 3));
    }
  }
};

}  // namespace

TEST_CASE(
    "BERT's gradient matches finite differences, under a softmax and a CRF, and with dropout") {
  FineTuningRig(ModelKind::local, 0).check_gradient();
  FineTuningRig(ModelKind::crf, 0).check_gradient();
  FineTuningRig(ModelKind::crf, 0.2F).check_gradient();
}

TEST_CASE("BERT's gradient is right for a batch too large to keep in one trace") {
  FineTuningRig(ModelKind::crf, 0.2F, 50).check_gradient();
}

TEST_CASE("fine-tuning starts from the scores that the model tags with") {
  FineTuningRig rig(ModelKind::local, 0);
  Tagger tagger(tiny_bert());
  double loss = 0;
  for (std::size_t index = 0; index < 3; ++index) {
    const Lattice& lattice = tagger.score(rig.corpus.sentences[index], {.constraints = false});
    for (int token = 0; token < lattice.tokens(); ++token) {
      const float* node = lattice.node(token);
      const int gold = tagger.model().labels.find(rig.corpus.sentences[index].labels[token]);
      loss += std::log(std::exp(node[0]) + std::exp(node[1]) + std::exp(node[2])) - node[gold];
    }
  }
  GradientSum sum(rig.network->parameters());
  CHECK(rig.run(sum) == doctest::Approx(loss));
}

TEST_CASE("fine-tuning learns a small corpus, from floats or int8, with or without a classifier") {
  const Corpus corpus = names_corpus();
  for (const auto& start : {tiny_bert(), tiny_bert(tiny_transformer(0)),
                            std::make_shared<Model>(compress(*tiny_bert()))}) {
    TrainOptions options = fine_tuning();
    options.init = start;
    options.epochs = 60;
    options.rate = 0.01F;
    Tagger tagger(std::make_shared<Model>(train(corpus, options)));
    for (const Sentence& sentence : corpus.sentences) {
      StringList labels;
      for (const int label : tagger.tag(sentence).labels) {
        labels.push_back(tagger.model().labels.name(label));
      }
      CHECK(labels == sentence.labels);
    }
  }
}

TEST_CASE("fine-tuning gives the same model on any number of threads, and after a checkpoint") {
  TrainOptions options = fine_tuning();
  options.epochs = 4;
  options.batch = 2;
  options.threads = 1;
  const std::string unbroken = save_model(train(names_corpus(), options));

  options.threads = 3;
  Trainer first(names_corpus(), {}, options);
  while (first.passes().size() < 2) first.step();
  Trainer second(names_corpus(), {}, options);
  second.resume(first.checkpoint(), "checkpoint");
  while (second.step()) {
  }
  CHECK(save_model(second.model()) == unbroken);
}

TEST_CASE(
    "a linear schedule rises for a tenth of the steps and then falls, and new weights move "
    "faster") {
  Block pretrained("pretrained", {1, 1});
  Block fresh("fresh", {1, 1});
  const std::array parameters{Parameter{.weights = &pretrained, .is_pretrained = true},
                              Parameter{.weights = &fresh}};
  Adam optimizer(parameters,
                 {.optimizer = OptimizerKind::adam,
                  .epochs = 2,
                  .rate = 1,
                  .schedule = Schedule::linear,
                  .new_weight_rate_factor = 3},
                 10);
  ThreadPool pool(1);
  const std::array<float, simd::lanes> gradient{-1};
  std::vector<float> moves;
  for (int step = 0; step < 20; ++step) {
    const float before = pretrained.at(0, 0);
    for (const std::size_t parameter : {0, 1}) {
      optimizer.add_dense(parameter, 0, 1, gradient.data(), gradient.size());
    }
    optimizer.end_step(pool);
    moves.push_back(pretrained.at(0, 0) - before);
  }
  const auto near = [](double value) { return doctest::Approx(value).epsilon(1e-3); };
  CHECK(moves[0] == near(0.25));
  CHECK(moves[1] == near(0.75));
  CHECK(moves[2] == near(17.5 / 18));
  CHECK(moves[19] == near(0.5 / 18));
  CHECK(fresh.at(0, 0) == near(3 * pretrained.at(0, 0)));
}
