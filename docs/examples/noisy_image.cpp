// Separates a ring from its background in a noisy image. Each pixel is a variable, scored by its
// brightness, and each pair of neighbours is rewarded for agreeing. A grid is full of loops, so
// Viterbi does not apply, but belief propagation does.
#include <trellis/base/random.hpp>
#include <trellis/graph/belief_propagation.hpp>

#include <array>
#include <cmath>
#include <iostream>

namespace {

constexpr int width = 36;
constexpr int height = 18;

int true_pixel(int pixel) {
  const int row = pixel / width;
  const double distance = std::hypot(pixel % width - 17.5, 2 * row - 17.0);
  return distance > 6 && distance < 16 ? 1 : 0;
}

int count_wrong(const trellis::Assignment& image) {
  int wrong = 0;
  for (int pixel = 0; pixel < width * height; ++pixel) wrong += image[pixel] ^ true_pixel(pixel);
  return wrong;
}

}  // namespace

int main() {
  constexpr float flip_chance = 0.15F;
  trellis::Random random(1);
  trellis::Assignment noisy;
  trellis::FactorGraph graph;
  const int agreement = graph.add_table(2, 2, {1.5F, 0, 0, 1.5F});
  for (int pixel = 0; pixel < width * height; ++pixel) {
    noisy.push_back(true_pixel(pixel) ^ (random.uniform() < flip_chance ? 1 : 0));
    std::array scores{std::log(flip_chance), std::log(flip_chance)};
    scores[noisy.back()] = std::log(1 - flip_chance);
    graph.add_variable(scores);
    if (pixel % width > 0) graph.add_pair({pixel - 1}, {pixel}, agreement);
    if (pixel >= width) graph.add_pair({pixel - width}, {pixel}, agreement);
  }

  const trellis::GraphSolution clean =
      trellis::propagate_beliefs(graph, {.product = trellis::Product::sum}).solution;

  for (int row = 0; row < height; ++row) {
    for (const auto& image : {noisy, clean.values}) {
      for (int column = 0; column < width; ++column) std::cout << ".#"[image[row * width + column]];
      std::cout << "   ";
    }
    std::cout << '\n';
  }
  std::cout << "Wrong pixels: " << count_wrong(noisy) << " before, " << count_wrong(clean.values)
            << " after. " << (clean.has_converged ? "Converged" : "Not converged") << " after "
            << clean.trace.size() << " iterations.\n";
}
