#include <doctest/doctest.h>
#include <trellis/neural/layers/linear.hpp>

#include <algorithm>
#include <cmath>
#include <support/matrices.hpp>

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("a packed layer, of floats or int8, gives the plain sums and its weights back") {
  Random random(2);
  for (int trial = 0; trial < 30; ++trial) {
    const std::size_t inputs = 2 + random.below(90);
    const std::size_t outputs = 1 + random.below(140);
    const Block floats = random_block(outputs, inputs, random);
    const Block weights = trial % 3 == 0 ? floats : floats.quantized(trial % 3 == 1);
    // These inputs lie on the 256 levels of their row, so that rounding them loses nothing.
    Block in("in", {1 + random.below(30), inputs});
    for (std::size_t row = 0; row < in.shape.rows; ++row) {
      for (std::size_t input = 0; input < inputs; ++input) {
        const std::size_t level = input < 2 ? 255 * input : random.below(256);
        in.row(row)[input] = static_cast<float>((row + 1) * level) / 1024 - 2;
      }
    }

    Linear layer(weights, random_block(1, outputs, random));
    layer.pack_and_release();
    Block out("out", {in.shape.rows, outputs});
    layer.forward(matrix_of(out), matrix_of(in), nullptr);

    double worst = 0;
    const Block unpacked = layer.whole_weights();
    for (std::size_t row = 0; row < in.shape.rows; ++row) {
      for (std::size_t output = 0; output < outputs; ++output) {
        double sum = layer.bias.at(0, output);
        for (std::size_t input = 0; input < inputs; ++input) {
          sum += in.at(row, input) * unpacked.at(output, input);
        }
        worst = std::max(worst, std::abs(sum - out.at(row, output)));
      }
    }
    CHECK(worst < 1e-4);
    CHECK(unpacked.values == weights.values);
    CHECK(unpacked.integers == weights.integers);
    CHECK(unpacked.at(outputs - 1, 0) == weights.at(outputs - 1, 0));
  }
}
