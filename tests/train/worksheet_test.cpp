#include <doctest/doctest.h>

#include <trellis/lattice/log_forward_backward.hpp>
#include <trellis/lattice/viterbi.hpp>
#include <trellis/train/worksheet.hpp>

#include <cmath>
#include <random>
#include <vector>

namespace trellis {
namespace {

Blackboard board_of_probabilities(Blackboard board) {
  const auto convert = [](Blackboard::Row& row) {
    for (double& value : row) value = std::log(value);
  };
  convert(board.start);
  convert(board.stop);
  for (auto& row : board.transitions) convert(row);
  for (auto& row : board.emissions) convert(row);
  return board;
}

TEST_CASE("a worksheet agrees with the decoders of trained models, where there is no zero") {
  std::mt19937 random(1);
  const auto row = [&] {
    Blackboard::Row numbers(3);
    for (double& number : numbers) number = std::uniform_real_distribution(-3.0, 0.0)(random);
    return numbers;
  };
  const std::vector sentence{0, 2, 1, 1, 0};
  for (int trial = 0; trial < 50; ++trial) {
    const Blackboard board{
        .start = row(), .transitions = {row(), row(), row()}, .emissions = {row(), row(), row()}};
    const Worksheet sheet(board, sentence, trial % 2 == 1);
    Path path;
    Viterbi().decode(sheet.lattice(), path);
    CHECK(sheet.best_path() == path);
    Beam(2).decode(sheet.lattice(), path);
    CHECK(sheet.search(2).path == path);
    LogForwardBackward sums;
    sums.run(sheet.lattice());
    CHECK(sheet.marginal(2, 1) == doctest::Approx(sums.marginal(2, 1)));
    if (trial % 2 == 1) CHECK(std::exp(sheet.log_partition()) == doctest::Approx(1));
  }
}

TEST_CASE("on a worksheet, stopping is a step of its own") {
  const Blackboard board = board_of_probabilities({.start = {0.6, 0.4},
                                                   .transitions = {{1, 1}, {1, 1}},
                                                   .emissions = {{1}, {1}},
                                                   .stop = {0.1, 0.5}});
  const Worksheet sheet(board, std::vector{0});
  CHECK(std::exp(sheet.forward()[0][0]) == doctest::Approx(0.6));
  CHECK(std::exp(sheet.backward()[0][0]) == doctest::Approx(0.1));
  CHECK(std::exp(sheet.log_partition()) == doctest::Approx(0.26));
  CHECK(sheet.search(1).path == Path{0});
  CHECK(sheet.search(2).path == Path{1});
}

TEST_CASE("on a worksheet, greedy does not look past a zero") {
  const Blackboard board = board_of_probabilities(
      {.start = {0.9, 0.1}, .transitions = {{0, 0}, {1, 1}}, .emissions = {{1}, {1}}});
  const Worksheet sheet(board, std::vector{0, 0});
  CHECK(sheet.search(1).is_stuck);
  CHECK(sheet.search(1).path == Path{0});
  CHECK(sheet.least_exact_width(8) == 2);
}

TEST_CASE("on a worksheet, products that are equal on paper tie, and the first label wins") {
  for (int step = 1; step < 50; ++step) {
    const double share = step / 100.0;
    const Blackboard board = board_of_probabilities({.start = {share, 2 * share},
                                                     .transitions = {{1, 1}, {1, 1}},
                                                     .emissions = {{0.6}, {0.3}}});
    const Worksheet sheet(board, std::vector{0});
    CHECK(sheet.best_paths(2) == std::vector{Path{0}, Path{1}});
    CHECK(sheet.search(1).path == Path{0});
  }
}

}  // namespace
}  // namespace trellis
