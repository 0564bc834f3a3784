#include <doctest/doctest.h>
#include <trellis/base/random.hpp>
#include <trellis/base/simd.hpp>
#include <trellis/base/thread_pool.hpp>

#include <cmath>
#include <vector>

using namespace trellis;
using doctest::Approx;

TEST_CASE("the build uses vector instructions") {
  CHECK(simd::instruction_sets() != "none");
  CHECK(simd::vector_floats() >= 4);
}

TEST_CASE("the row kernels agree with plain loops at every width") {
  Random random(1);
  const std::vector<std::uint32_t> rows{2, 0, 2};
  const std::vector<float> scales{0.5F, -1, 2};
  for (std::size_t width = simd::lanes; width <= 112; width += simd::lanes) {
    std::vector<std::int8_t> steps(3 * width);
    for (std::int8_t& step : steps) step = static_cast<std::int8_t>(random.below(256));
    std::vector<float> table(steps.begin(), steps.end());
    std::vector<float> sum(width, 1);
    std::vector<float> quantized_sum(width, 1);
    std::vector<float> best(width);
    std::vector<float> product(width);
    std::vector<float> updated = table;
    simd::add_rows(sum.data(), table.data(), width, rows, scales.data());
    simd::add_rows(quantized_sum.data(), steps.data(), 0.25F, width, rows, nullptr);
    simd::max_plus(best.data(), scales.data(), rows, table.data(), sum.data(), width);
    simd::vector_matrix(product.data(), scales.data(), 1, 3, table.data(), width);
    simd::add_to_rows(updated.data(), width, rows, scales.data(), sum.data());
    for (std::size_t j = 0; j < width; ++j) {
      const float a = table[j];
      const float b = table[width + j];
      const float c = table[2 * width + j];
      CHECK(sum[j] == 1 + 2.5F * c - a);
      CHECK(quantized_sum[j] == 1 + 0.25F * (2 * c + a));
      CHECK(best[j] == std::max(a + 0.5F, c + 2) + sum[j]);
      CHECK(product[j] == 0.5F * a - b + 2 * c);
      CHECK(updated[2 * width + j] == c + 2.5F * sum[j]);
    }
  }
}

TEST_CASE("the exponential is exactly 0 for what is forbidden or vanishing") {
  const std::vector<float> in{3, 2, -10, -40, -80, -1e30F, simd::minus_infinity, 0};
  std::vector<float> out(8);
  simd::exp_shifted(out.data(), in.data(), 3, 8);
  for (const int j : {0, 1, 2, 3}) CHECK(std::log(out[j]) == Approx(in[j] - 3));
  for (const int j : {4, 5, 6}) CHECK(out[j] == 0);
}

TEST_CASE("a pool runs each task once, and reports the earliest failure") {
  ThreadPool pool(3);
  std::vector<int> runs(100);
  for (int round = 0; round < 50; ++round) {
    pool.run(runs.size(), [&](std::size_t task, std::size_t) { ++runs[task]; });
  }
  CHECK(runs == std::vector<int>(100, 50));
  const auto fail_late = [](std::size_t task, std::size_t) {
    if (task >= 4) throw std::runtime_error(std::to_string(task));
  };
  CHECK_THROWS_WITH(pool.run(10, fail_late), "4");
}
