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

// Sums the gradient as an online optimizer gets it, with the entries near 0 left out.
struct TrimmedSum final : GradientSink {
  explicit TrimmedSum(std::span<const Parameter> parameters) : sum(parameters) {}

  void add(std::size_t parameter, std::span<const std::uint32_t> rows, const float* scales,
           const float* gradient) override {
    sum.add(parameter, rows, scales, gradient);
  }
  bool is_exact() const override { return false; }

  GradientSum sum;
};

struct Derivative {
  double by_differences = 0;
  double exact = 0;
  double trimmed = 0;
};

// For every weight, through the encoders and the objective, at a random point within `spread`.
std::vector<Derivative> derivatives_of(Corpus corpus, const TrainOptions& options,
                                       Occasion occasion, double spread) {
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
      block.values[at] = static_cast<float>(spread * (random.uniform() - 0.5));
      weights.push_back(&block.values[at]);
      places.emplace_back(index, at);
    }
  }
  std::vector<std::size_t> all(corpus.sentences.size());
  std::iota(all.begin(), all.end(), 0);
  GradientSum gradient(network->parameters());
  GradientSum ignored(network->parameters());
  TrimmedSum trimmed(network->parameters());
  network->run(all, occasion, gradient);
  network->run(all, occasion, trimmed);

  constexpr float step = 2e-3F;
  std::vector<Derivative> derivatives;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const float weight = *weights[index];
    *weights[index] = weight + step;
    const double above = network->run(all, occasion, ignored);
    *weights[index] = weight - step;
    const double below = network->run(all, occasion, ignored);
    *weights[index] = weight;
    const auto [parameter, at] = places[index];
    derivatives.push_back({(above - below) / (2 * step),
                           gradient.part(gradient.values(), parameter)[at],
                           gradient.part(trimmed.sum.values(), parameter)[at]});
  }
  return derivatives;
}

void check_gradient(Corpus corpus, const TrainOptions& options, Occasion occasion = {}) {
  double worst = 0;
  double greatest = 0;
  for (const Derivative& each : derivatives_of(std::move(corpus), options, occasion, 1)) {
    worst = std::max(worst, std::abs(each.by_differences - each.exact));
    greatest = std::max(greatest, std::abs(each.exact));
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

TEST_CASE("the trimmed gradient of online training agrees too, but for terms under 0.02") {
  // No word comes twice, so each feature's derivative is a single term. The sentence weighs 2.
  const std::string rows = "a B-X\nb I-X\nc O\nd B-Y\ne O\nf B-X\ng B-Y\nh I-Y\ni O\nj O\n";
  constexpr double threshold = 2 * 0.02;
  constexpr double tolerance = 0.005;
  for (const char* settings : {"", "margin=0", "model=memm", "model=search", "model=local"}) {
    for (const std::string lines : {"U:%x[0,0]\nB\n", "U:%x[0,0]\nB:%x[0,0]\n"}) {
      if (std::string_view(settings) == "model=local" && lines.ends_with("]\n")) continue;
      CAPTURE(std::string(settings) + " " + lines);
      int dropped = 0;
      int kept = 0;
      for (const Derivative& each :
           derivatives_of(corpus_from(rows), with_template(lines, settings), {}, 4)) {
        const double size = std::abs(each.by_differences);
        if (each.trimmed == 0) {
          CHECK(size < threshold + tolerance);
          dropped += static_cast<int>(size > tolerance);
        } else {
          CHECK(std::abs(each.trimmed - each.by_differences) < tolerance);
          ++kept;
        }
      }
      CHECK(dropped > 0);
      CHECK(kept > 10);
    }
  }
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
