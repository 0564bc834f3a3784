// The percentile bootstrap: draw as many sentences as there are, with replacement, score the draw,
// and take the middle 95% of many such scores. Sentences are the unit because the errors within one
// are not independent. A large corpus is first dealt at random into a fixed number of piles, which
// are drawn in place of sentences: sums of piles vary as sums of sentences do, at a bounded cost.
#include <trellis/eval/bootstrap.hpp>

#include <trellis/base/random.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace trellis {

Interval bootstrap_interval(std::span<const Scores> sentences, Scheme scheme) {
  constexpr std::size_t draws = 1000;
  constexpr std::size_t most_piles = 2500;
  Random random(1);
  std::vector<std::size_t> order(sentences.size());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(std::span(order));
  std::vector<Scores> piles(std::min(sentences.size(), most_piles));
  for (std::size_t index = 0; index < order.size(); ++index) {
    piles[index % most_piles] += sentences[order[index]];
  }

  std::vector<double> scores(draws);
  for (double& score : scores) {
    Scores drawn;
    for (std::size_t left = piles.size(); left > 0; --left) {
      drawn += piles[random.below(piles.size())];
    }
    score = drawn.headline(scheme);
  }
  std::ranges::sort(scores);
  constexpr std::size_t tail = draws / 40;
  return {scores[tail], scores[draws - 1 - tail]};
}

}  // namespace trellis
