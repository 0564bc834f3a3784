#include <trellis/neural/kernels/matrix.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include <support/matrices.hpp>

namespace trellis {
namespace {

Block transposed_block(const Block& block) {
  Block result("transposed", {block.shape.columns, block.shape.rows});
  for (std::size_t i = 0; i < block.shape.rows; ++i) {
    for (std::size_t j = 0; j < block.shape.columns; ++j) result.row(j)[i] = block.row(i)[j];
  }
  return result;
}

// How far `result` is from start + a b, summed plainly.
double product_error(const Block& result, const Block& start, const Block& a, const Block& b) {
  double worst = 0;
  for (std::size_t i = 0; i < a.shape.rows; ++i) {
    for (std::size_t j = 0; j < result.stride(); ++j) {
      double sum = start.at(i, j);
      for (std::size_t k = 0; k < a.shape.columns; ++k) sum += a.at(i, k) * b.at(k, j);
      worst = std::max(worst, std::abs(sum - result.at(i, j)));
    }
  }
  return worst;
}

TEST_CASE("every form of product gives the plain sum, to the same bits on any number of threads") {
  Random random(1);
  ThreadPool pool(3);
  for (int trial = 0; trial < 40; ++trial) {
    const std::size_t rows = trial % 3 == 0 ? 1 : random.below(40);
    const std::size_t depth = random.below(trial % 8 == 0 ? 1700 : 50);
    const std::size_t columns = 1 + random.below(300);
    const Block a = testing::random_block(rows, depth, random);
    const Block b = testing::random_block(depth, columns, random);
    const Block a_turned = transposed_block(a);
    const Block b_turned = transposed_block(b);
    const Block start = testing::random_block(rows, columns, random);
    const Into into = trial % 2 == 0 ? Into::add : Into::replace;
    const auto result_of = [&](const auto& product) {
      Block out = start;
      product(matrix_of(out));
      return out;
    };
    const Block expected =
        result_of([&](Matrix out) { multiply(out, matrix_of(a), matrix_of(b), into); });
    CHECK(product_error(expected, into == Into::add ? start : Block("zeros", start.shape), a, b) <
          1e-3);

    const auto agrees = [&](const auto& product) {
      return result_of(product).values == expected.values;
    };
    CHECK(agrees([&](Matrix out) {
      multiply_by_transpose(out, matrix_of(a), matrix_of(b_turned), into, &pool);
    }));
    CHECK(agrees([&](Matrix out) {
      multiply_transpose_by(out, matrix_of(a_turned), matrix_of(b), into, &pool);
    }));
    PackedMatrix packed;
    packed.pack(matrix_of(b));
    CHECK(agrees([&](Matrix out) { multiply(out, matrix_of(a), packed, into); }));
    packed.pack_transpose(matrix_of(b_turned));
    CHECK(agrees([&](Matrix out) { multiply(out, matrix_of(a), packed, into, &pool); }));
  }
}

}  // namespace
}  // namespace trellis
