#include <doctest/doctest.h>
#include <trellis/lattice/local_normalizer.hpp>
#include <trellis/lattice/marginals.hpp>

#include <numeric>
#include <support/lattices.hpp>

using namespace trellis;
using namespace trellis::testing;
using doctest::Approx;

namespace {

void check_against_listing(const Lattice& lattice, Marginals& marginals, double tolerance) {
  const auto paths = list_paths(lattice);
  if (paths.empty()) {
    CHECK_THROWS_AS(marginals.compute(lattice), NoPath);
    return;
  }
  marginals.compute(lattice);
  CHECK(marginals.log_partition() ==
        Approx(paths[0].score - std::log(paths[0].probability)).epsilon(tolerance));

  Lattice expected;
  Lattice actual;
  expected.reset_as_gradient_of(lattice);
  actual.reset_as_gradient_of(lattice);
  for (const ListedPath& path : paths) {
    expected.add_to_path(path.labels, static_cast<float>(2 * path.probability));
  }
  marginals.add_expectations(lattice, 2, actual);
  const auto check_close = [&](const float* a, const float* b, std::size_t count) {
    CHECK(
        std::equal(a, a + count, b, [&](float x, float y) { return std::abs(x - y) < tolerance; }));
  };
  check_close(actual.start(), expected.start(), lattice.stride());
  check_close(actual.stop(), expected.stop(), lattice.stride());
  check_close(actual.node(0), expected.node(0), lattice.tokens() * lattice.stride());
  check_close(actual.pair(1), expected.pair(1), lattice.pair_count() * lattice.matrix_size());
}

}  // namespace

TEST_CASE("marginals on the two-token lattice") {
  Lattice lattice = two_token_lattice();
  Marginals marginals;
  marginals.compute(lattice);
  CHECK(marginals.log_partition() == Approx(std::log(94)));
  CHECK(marginals.at(0)[1] == Approx(40.0 / 94));
  lattice.pin(0, 0);
  marginals.compute(lattice);
  CHECK(marginals.pair(lattice, 1, 0, 0) == Approx(30.0 / 54));
}

TEST_CASE("marginals agree with enumeration, in scaled probabilities and in logs") {
  Random random(4);
  Marginals marginals;
  int in_logs = 0;
  for (const double spread : {2.0, 30.0, 200.0}) {
    for (int trial = 0; trial < 300; ++trial) {
      check_against_listing(random_lattice(random, spread), marginals, 5e-5 * spread);
      in_logs += static_cast<int>(marginals.used_logs());
    }
  }
  CHECK(in_logs > 100);
  for (const int labels : {9, 24, 41, 60}) {
    check_against_listing(random_lattice(random, {.tokens = 2, .labels = labels}), marginals, 1e-4);
    CHECK_FALSE(marginals.used_logs());
  }
}

TEST_CASE("a segment's probability agrees with enumeration") {
  Random random(5);
  Marginals marginals;
  for (int trial = 0; trial < 100; ++trial) {
    const Lattice lattice = random_lattice(random, {.tokens = 4, .labels = 3});
    const auto paths = list_paths(lattice);
    const Path& shown = paths[random.below(paths.size())].labels;
    const int begin = static_cast<int>(random.below(4));
    const int end = begin + 1 + static_cast<int>(random.below(4 - begin));
    const double expected = probability_that(paths, [&](const Path& path) {
      return std::equal(path.begin() + begin, path.begin() + end, shown.begin() + begin) &&
             (begin == 0 || path[begin - 1] != 0) && (end == 4 || path[end] != 1);
    });
    marginals.compute(lattice);
    CHECK(marginals.segment(
              lattice, shown, begin, end, [](int label) { return label != 0; },
              [](int label) { return label != 1; }) == Approx(expected));
  }
}

TEST_CASE("10,000 tokens with huge scores and a mask give rows that sum to 1") {
  Random random(6);
  Lattice lattice = random_lattice(random, {.tokens = 10'000, .labels = 3, .spread = 1000});
  lattice.start()[2] = lattice.pair(1, 0, 2) = minus_infinity;
  Marginals marginals;
  marginals.compute(lattice);
  double worst = 0;
  for (int token = 0; token < lattice.tokens(); ++token) {
    const double sum = std::accumulate(marginals.at(token), marginals.at(token) + 3, 0.0);
    worst = std::isfinite(sum) ? std::max(worst, std::abs(sum - 1)) : 1;
  }
  CHECK(worst < 1e-4);
}

TEST_CASE("a long sentence in scaled probabilities agrees with logs") {
  Random random(7);
  const Lattice lattice = random_lattice(random, {.tokens = 500, .labels = 7, .spread = 5});
  Marginals marginals;
  LogForwardBackward logs;
  marginals.compute(lattice);
  logs.run(lattice);
  CHECK_FALSE(marginals.used_logs());
  CHECK(marginals.log_partition() == Approx(logs.log_partition()));
  for (int token = 0; token < 500; token += 50) {
    CHECK(marginals.at(token)[3] == Approx(logs.marginal(token, 3)).epsilon(1e-4));
  }
}

TEST_CASE("after local normalisation each step is a distribution") {
  Random random(8);
  LocalNormalizer normalizer;
  for (int trial = 0; trial < 100; ++trial) {
    Lattice lattice = random_lattice(random, {.tokens = 1 + trial % 4,
                                              .labels = 3,
                                              .spread = trial % 3 == 0 ? 100.0 : 2.0,
                                              .positional = trial % 5 == 0});
    lattice.pair(1, 0, 2) = minus_infinity;
    normalizer.normalize(lattice);
    for (int token = 0; token < lattice.tokens(); ++token) {
      for (int previous = 0; previous < 3; ++previous) {
        double sum = 0;
        for (int label = 0; label < 3; ++label) {
          sum += std::exp(lattice.step_score(token, previous, label));
        }
        CHECK(sum == Approx(1).epsilon(1e-4));
      }
    }
  }
}
