#include <trellis/neural/kernels/quantized_matrix.hpp>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstring>
#include <numeric>

namespace trellis {
namespace {

constexpr int greatest_small_sum = INT16_MAX / 255;

// Of every eight weights, x86 adds up numbers 0, 1, 4 and 5, and numbers 2, 3, 6 and 7. Inputs are
// never negative, so the worst case is that all the weights of one sign meet the greatest input.
template <typename Sum, typename Weight>
Sum greatest_sum(const Weight* weights, std::size_t count) {
  Sum greatest = 0;
  for (std::size_t eight = 0; eight < count; eight += 8) {
    for (const std::size_t first : {eight, eight + 2}) {
      Sum above = 0;
      Sum below = 0;
      for (const std::size_t index : {first, first + 1, first + 4, first + 5}) {
        above += std::max<Sum>(weights[index], 0);
        below -= std::min<Sum>(weights[index], 0);
      }
      greatest = std::max({greatest, above, below});
    }
  }
  return greatest;
}

bool needs_small_sums() {
  return IntegerTiles::fastest(true).sum != IntegerTiles::fastest(false).sum;
}

// Calls copy(place in the panels, place in the block, the size of a group) for each group of
// inputs.
template <std::size_t Group>
void for_each_input_group(const IntegerPanels& panels, std::size_t outputs, const auto& copy) {
  const std::size_t width = panels.tiles.width;
  const std::size_t depth = panels.depth;
  for (std::size_t output = 0; output < outputs; ++output) {
    const std::size_t first = output / width * depth * width + output % width * Group;
    for (std::size_t input = 0; input < depth; input += Group) {
      copy(first + input * width, output * depth + input, Group);
    }
  }
}

void for_each_input_group(const IntegerPanels& panels, std::size_t outputs, const auto& copy) {
  if (panels.tiles.group == 2) return for_each_input_group<2>(panels, outputs, copy);
  for_each_input_group<4>(panels, outputs, copy);
}

}  // namespace

Block quantize_for_products(const Block& weights) {
  // A narrow layer is quick anyway, and has too few terms for coarser errors to cancel.
  if (weights.shape.columns < 96) return weights.quantized(true);
  Block result;
  result.name = weights.name;
  result.shape = weights.shape;
  result.integers.resize(weights.values.size());
  const std::size_t width = weights.width();
  for (std::size_t output = 0; output < weights.shape.rows; ++output) {
    const float* row = weights.row(output);
    // Rounding may add a half to each of the four.
    const float greatest = greatest_sum<float>(row, width);
    const float scale = greatest > 1e-30F ? greatest / (greatest_small_sum - 2) : 1;
    result.scales.push_back(scale);
    std::transform(row, row + width, &result.integers[output * width], [scale](float weight) {
      return static_cast<std::int8_t>(std::rint(weight / scale));
    });
  }
  return result;
}

bool has_small_sums(const Block& quantized) {
  const auto& integers = quantized.integers;
  return greatest_sum<std::int16_t>(integers.data(), integers.size()) <= greatest_small_sum;
}

QuantizedMatrix::QuantizedMatrix(const Block& weights) {
  assert(weights.shape.columns <= most_inputs);
  const std::int8_t* integers = weights.integers.data();
  const std::size_t outputs = weights.shape.rows;
  const std::size_t depth = panels_.depth = weights.stride();
  panels_.tiles = IntegerTiles::fastest(needs_small_sums() && has_small_sums(weights));
  const std::size_t width = panels_.tiles.width;
  const std::size_t room = (outputs + width - 1) / width * width;
  panels_.integers.resize(room * depth);
  panels_.scales.resize(room);
  panels_.weight_sums.resize(room);
  panels_.shortfalls.resize(room);
  std::int8_t* packed = panels_.integers.data();
  for_each_input_group(panels_, outputs, [=](std::size_t to, std::size_t from, std::size_t size) {
    std::memcpy(packed + to, integers + from, size);
  });
  for (std::size_t output = 0; output < outputs; ++output) {
    panels_.scales[output] = weights.scales[weights.scales.size() == 1 ? 0 : output];
    const int sum = std::accumulate(integers, integers + depth, 0);
    panels_.weight_sums[output] = panels_.scales[output] * static_cast<float>(sum);
    panels_.shortfalls[output] = panels_.tiles.level_offset() * sum;
    integers += depth;
  }
}

void QuantizedMatrix::unpack(Block& weights) const {
  const std::size_t outputs = weights.shape.rows;
  weights.scales.assign(panels_.scales.data(), panels_.scales.data() + outputs);
  weights.integers.resize(outputs * panels_.depth);
  for_each_input_group(panels_, outputs, [&](std::size_t from, std::size_t to, std::size_t size) {
    std::memcpy(&weights.integers[to], &panels_.integers[from], size);
  });
}

}  // namespace trellis
