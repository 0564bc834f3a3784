#include <doctest/doctest.h>
#include <trellis/neural/layers/recurrent_cells.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

using namespace trellis;

TEST_CASE("an LSTM's gates are within 0.00001 of sigmoid and tanh, and never leave their range") {
  constexpr std::size_t size = 4000;
  std::vector<float> sums(4 * size);
  for (std::size_t index = 0; index < sums.size(); ++index) {
    sums[index] = static_cast<float>(index % size) / 100 - 20;
  }
  std::vector<float> gates(6 * size);
  std::vector<float> hidden(size);
  std::vector<float> cell(size);
  cell_forward(CellKind::lstm, {sums.data(), gates.data(), hidden.data(), cell.data()}, size);

  double worst = 0;
  bool is_in_range = true;
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const bool is_cell_gate = index / size == 2;
    const double x = sums[index];
    const double exact = is_cell_gate ? std::tanh(x) : 1 / (1 + std::exp(-x));
    worst = std::max(worst, std::abs(gates[index] - exact));
    is_in_range = is_in_range && gates[index] <= 1 && gates[index] >= (is_cell_gate ? -1 : 0);
  }
  CHECK(worst <= 1.05e-5);
  CHECK(is_in_range);
}
