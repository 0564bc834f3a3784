#include <doctest/doctest.h>
#include <trellis/lattice/local_normalizer.hpp>
#include <trellis/train/recipe.hpp>

#include <numeric>
#include <support/lattices.hpp>
#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;
using doctest::Approx;

namespace {

double loss_on(Objective& objective, Lattice scores, const Gold& gold) {
  Lattice gradient;
  gradient.reset_as_gradient_of(scores);
  return objective.evaluate(scores, gold, {}, gradient);
}

// Checks the gradient of every weight, through the encoders and the objective, at a random point.
void check_gradient(Corpus corpus, const TrainOptions& options, Occasion occasion = {}) {
  corpus.sentences[0].weight = 2;
  const Dataset dataset = Dataset::of(corpus, options.partial, {});
  const Recipe recipe(options);
  const TrainingData data{&corpus, &dataset.labels};
  const auto network = recipe.assemble(data, dataset, recipe.plan(data));
  Random random(3);
  std::vector<float*> weights;
  std::vector<std::pair<std::size_t, std::size_t>> places;
  for (std::size_t index = 0; index < network->parameters().size(); ++index) {
    Block& block = *network->parameters()[index].weights;
    for (std::size_t at = 0; at < block.values.size(); ++at) {
      const bool is_fixed =
          block.name == "transitions" && at / block.stride() >= block.shape.columns;
      if (at % block.stride() >= block.shape.columns || is_fixed) continue;
      block.values[at] = static_cast<float>(random.uniform() - 0.5);
      weights.push_back(&block.values[at]);
      places.emplace_back(index, at);
    }
  }
  std::vector<std::size_t> all(corpus.sentences.size());
  std::iota(all.begin(), all.end(), 0);
  GradientSum gradient(network->parameters());
  GradientSum ignored(network->parameters());
  network->run(all, occasion, gradient);

  constexpr float step = 2e-3F;
  double worst = 0;
  double greatest = 0;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const float weight = *weights[index];
    *weights[index] = weight + step;
    const double above = network->run(all, occasion, ignored);
    *weights[index] = weight - step;
    const double below = network->run(all, occasion, ignored);
    *weights[index] = weight;
    const double derivative =
        gradient.part(gradient.values(), places[index].first)[places[index].second];
    worst = std::max(worst, std::abs((above - below) / (2 * step) - derivative));
    greatest = std::max(greatest, std::abs(derivative));
  }
  CHECK(worst < 0.01);
  CHECK(greatest > 0.5);
}

}  // namespace

TEST_CASE("each objective's gradient agrees with finite differences") {
  const std::string rows = "a 0.5 B-X\nb -2 I-X\nc 0 O\na 1 B-X\n\nc 3 O\n\nb 1 O\na 0.25 B-X\n";
  const std::string nodes = "Ubias\nU:%x[0,0]\nUv:%value[0,1]\nB\n";
  for (const char* settings : {"model=crf", "model=crf no-constraints margin=0", "model=memm",
                               "model=search", "model=ssvm", "model=perceptron"}) {
    CAPTURE(settings);
    check_gradient(corpus_from(rows), with_template(nodes, settings), {.pass = 9});
    check_gradient(corpus_from(rows),
                   with_template(nodes + "B:%x[0,0]\nBv:%value[-1,1]", settings));
  }
  check_gradient(corpus_from(rows), with_template(nodes, "model=local balanced"));
  const std::string partial = "a 1 B-X\nb 2 ?\nc 0 O|I-X\na 1 O\n\nb 1 B-X\nc 1 I-X\n";
  check_gradient(corpus_from(partial), with_template(nodes, "partial"));
  check_gradient(corpus_from(partial), with_template(nodes, "partial model=local"));
}

TEST_CASE("each loss is what enumeration gives") {
  Random random(1);
  for (int trial = 0; trial < 50; ++trial) {
    const Lattice lattice =
        random_lattice(random, {.tokens = 3, .labels = 3, .positional = trial % 2 == 0});
    const auto paths = list_paths(lattice);
    const ListedPath& chosen = paths[random.below(paths.size())];
    const Gold gold{.labels = chosen.labels};
    CHECK(loss_on(*crf_objective({0}), lattice, gold) == Approx(-std::log(chosen.probability)));

    const Gold partial{.labels = {Gold::unknown, 1, Gold::unknown},
                       .allowed = {{0, 1, 2}, {1}, {0, 2}}};
    CHECK(loss_on(*crf_objective({0}), lattice, partial) ==
          Approx(-std::log(probability_that(
              paths, [](const Path& path) { return path[1] == 1 && path[2] != 1; }))));

    double hinge = 0;
    for (const ListedPath& path : paths) {
      const int errors =
          std::inner_product(path.labels.begin(), path.labels.end(), gold.labels.begin(), 0,
                             std::plus{}, std::not_equal_to{});
      hinge = std::max(hinge, path.score + 1.5 * errors - chosen.score);
    }
    CHECK(loss_on(*hinge_objective({1.5}), lattice, gold) == Approx(hinge));
    CHECK(loss_on(*hinge_objective({0}), lattice, gold) == Approx(paths[0].score - chosen.score));

    // What a MEMM is trained on is what it is tagged with.
    Lattice normalized = lattice;
    LocalNormalizer().normalize(normalized);
    CHECK(loss_on(*memm_objective({0}), lattice, gold) == Approx(-normalized.score(gold.labels)));
  }
}
