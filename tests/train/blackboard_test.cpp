#include <doctest/doctest.h>

#include <trellis/train/blackboard.hpp>

#include <cmath>
#include <vector>

namespace trellis {
namespace {

Blackboard::Row logs_of(Blackboard::Row probabilities) {
  for (double& value : probabilities) value = std::log(value);
  return probabilities;
}

Blackboard two_state_hmm() {
  return {.start = logs_of({0.6, 0.4}),
          .transitions = {logs_of({0.7, 0.3}), logs_of({0.4, 0.6})},
          .emissions = {logs_of({0.9, 0.1}), logs_of({0.2, 0.8})}};
}

TEST_CASE("a step of Baum-Welch gives the shares of the enumerated paths") {
  // The four paths through the words 0, 1.
  const double aa = 0.6 * 0.9 * 0.7 * 0.1;
  const double ab = 0.6 * 0.9 * 0.3 * 0.8;
  const double ba = 0.4 * 0.2 * 0.4 * 0.1;
  const double bb = 0.4 * 0.2 * 0.6 * 0.8;
  const std::vector<std::vector<int>> sentences{{0, 1}};
  Blackboard board = two_state_hmm();
  CHECK(std::exp(board.log_likelihood(sentences)) == doctest::Approx(aa + ab + ba + bb));

  board.reestimate(sentences);
  CHECK(std::exp(board.start[0]) == doctest::Approx((aa + ab) / (aa + ab + ba + bb)));
  CHECK(std::exp(board.transitions[1][0]) == doctest::Approx(ba / (ba + bb)));
  CHECK(std::exp(board.emissions[0][1]) == doctest::Approx((aa + ba) / (aa + ab + aa + ba)));
}

TEST_CASE("Baum-Welch counts stopping among the ways to leave a label, and gains each step") {
  const std::vector<std::vector<int>> sentences{{0, 1, 1}, {1}, {0, 0, 1, 0}};
  Blackboard board = two_state_hmm();
  board.transitions = {logs_of({0.5, 0.3}), logs_of({0.3, 0.4})};
  board.stop = logs_of({0.2, 0.3});
  for (int step = 0; step < 3; ++step) {
    const double before = board.log_likelihood(sentences);
    board.reestimate(sentences);
    CHECK(board.log_likelihood(sentences) > before);
    const Blackboard::Row& row = board.transitions[0];
    CHECK(std::exp(row[0]) + std::exp(row[1]) + std::exp(board.stop[0]) == doctest::Approx(1));
  }
}

TEST_CASE("the perceptron moves weight from its guess to gold, and rests once it is right") {
  Blackboard board{.transitions = {{0, 0}, {0, 0}}, .emissions = {{0, 0}, {0, 0}}};
  const std::vector sentence{0, 1};
  const Path gold{0, 1};
  CHECK(board.correct(sentence, gold) == Path{0, 0});
  CHECK(board.transitions == std::vector<Blackboard::Row>{{-1, 1}, {0, 0}});
  CHECK(board.emissions == std::vector<Blackboard::Row>{{0, -1}, {0, 1}});
  CHECK(board.correct(sentence, gold) == gold);
  CHECK(board.transitions[0][1] == 1);
}

TEST_CASE("tables of the wrong shape, or with a number that is no score, are refused") {
  Blackboard board = two_state_hmm();
  CHECK_NOTHROW(board.check(2, 2));
  CHECK_THROWS_WITH(board.check(2, 3), "each row of emissions must have 3 numbers, not 2");
  board.start = logs_of({-0.5, 1});
  CHECK_THROWS_WITH(board.check(2, 2), doctest::Contains("negative probability"));
}

}  // namespace
}  // namespace trellis
