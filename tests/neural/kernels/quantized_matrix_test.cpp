#include <doctest/doctest.h>
#include <trellis/base/random.hpp>
#include <trellis/neural/kernels/quantized_matrix.hpp>

#include <cmath>

using namespace trellis;

namespace {

// Inputs that are whole numbers, and span 0 to 255, are their own levels. With scales of 1, the
// product is then a whole number that a float holds exactly.
void check_exact_product(Block weights, std::size_t rows, Random& random, bool is_extreme) {
  weights.scales.assign(weights.shape.rows, 1);
  const auto [outputs, inputs, depth] = weights.shape;
  Buffer in;
  Buffer out;
  in.zeros(rows, inputs);
  out.zeros(rows, outputs + 1);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t k = 0; k < inputs; ++k) {
      in.row(row)[k] = k == 0 ? 0 : k == 1 || is_extreme ? 255 : random.below(256);
    }
  }
  const QuantizedMatrix packed(weights);
  packed.apply(out.some_columns(0, outputs), in, std::vector(outputs, 7.0F).data());
  std::size_t wrong = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t output = 0; output < outputs; ++output) {
      float sum = 7;
      for (std::size_t k = 0; k < inputs; ++k) sum += in.row(row)[k] * weights.at(output, k);
      wrong += out.row(row)[output] == sum ? 0 : 1;
    }
    wrong += out.row(row)[outputs] == 0 ? 0 : 1;
  }
  CHECK(wrong == 0);

  Block unpacked;
  unpacked.shape = weights.shape;
  packed.unpack(unpacked);
  CHECK(unpacked.integers == weights.integers);
  CHECK(unpacked.scales == weights.scales);
}

Block random_layer(Random& random, bool is_extreme, std::size_t least_inputs = 2) {
  Block weights("weights", {1 + random.below(150), least_inputs + random.below(100)});
  for (std::size_t output = 0; output < weights.shape.rows; ++output) {
    for (std::size_t k = 0; k < weights.shape.columns; ++k) {
      const float any = static_cast<float>(random.below(2001)) / 1000 - 1;
      weights.row(output)[k] = !is_extreme ? any : output % 2 == 0 ? 1 : -1;
    }
  }
  return weights;
}

}  // namespace

TEST_CASE("a product in integers is exact, even where every term is as great as it can be") {
  Random random(3);
  for (std::size_t trial = 0; trial < 30; ++trial) {
    const bool is_extreme = trial % 3 == 0;
    const Block weights = random_layer(random, is_extreme);
    const std::size_t rows = trial == 1 ? 100 : 1 + trial % 14;
    check_exact_product(weights.quantized(true), rows, random, is_extreme);
    const Block wide = quantize_for_products(random_layer(random, is_extreme, 96));
    CHECK(has_small_sums(wide));
    check_exact_product(wide, rows, random, is_extreme);
  }
}

TEST_CASE("weights rounded for products keep about five bits, and leave room for sums of four") {
  Random random(4);
  const Block weights = random_layer(random, false, 96);
  const Block rounded = quantize_for_products(weights);
  float worst = 0;
  for (std::size_t index = 0; index < weights.values.size(); ++index) {
    const float value = rounded.at(index / weights.width(), index % weights.width());
    worst = std::max(worst, std::abs(value - weights.values[index]));
  }
  CHECK(worst <= 2.0F / 126);
  CHECK(quantize_for_products(random_layer(random, true, 96)).integers[0] * 4 * 255 <= INT16_MAX);
  CHECK_FALSE(has_small_sums(weights.quantized(true)));
}
