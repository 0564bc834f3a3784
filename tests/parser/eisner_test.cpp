#include <doctest/doctest.h>
#include <trellis/base/random.hpp>
#include <trellis/parser/eisner.hpp>

#include <algorithm>

using namespace trellis;

namespace {

bool descends_from(const Heads& heads, int word, int ancestor) {
  for (std::size_t steps = 0; steps < heads.size(); ++steps, word = heads[word]) {
    if (word == ancestor) return true;
  }
  return false;
}

// One word hangs from the root, and each head lies above all the words that its arc passes over.
bool is_projective_tree(const Heads& heads) {
  for (int word = 1; word < std::ssize(heads); ++word) {
    if (!descends_from(heads, word, 0)) return false;
    for (int under = std::min(word, heads[word]) + 1; under < std::max(word, heads[word]);
         ++under) {
      if (!descends_from(heads, under, heads[word])) return false;
    }
  }
  return std::count(heads.begin() + 1, heads.end(), 0) == 1;
}

std::vector<Heads> list_trees(int words) {
  std::vector<Heads> trees;
  Heads heads(words + 1);
  for (int carry = 1; carry <= words;) {
    if (is_projective_tree(heads)) trees.push_back(heads);
    for (carry = 1; carry <= words && ++heads[carry] > words; ++carry) heads[carry] = 0;
  }
  return trees;
}

}  // namespace

TEST_CASE("Eisner's algorithm agrees with enumeration") {
  const std::vector<std::size_t> tree_counts{1, 2, 7, 30, 143, 728};  // C(3n - 2, n - 1) / n
  Random random(1);
  Eisner eisner;
  ArcScores arcs;
  Heads found;
  for (int words = 6; words > 0; --words) {
    const std::vector<Heads> trees = list_trees(words);
    CHECK(trees.size() == tree_counts[words - 1]);
    for (int trial = 0; trial < 40; ++trial) {
      arcs.reset(words);
      const std::size_t distinct = trial % 2 == 0 ? 2 : 1000;  // With few, trees tie.
      for (int head = 0; head <= words; ++head) {
        for (int word = 1; word <= words; ++word) {
          arcs.at(head, word) = -static_cast<float>(random.below(distinct));
        }
      }
      eisner.decode(arcs, found);
      CHECK(is_projective_tree(found));
      CHECK(std::ranges::none_of(
          trees, [&](const Heads& tree) { return arcs.score(tree) > arcs.score(found); }));
    }
  }
  arcs.reset(0);
  eisner.decode(arcs, found);
  CHECK(found == Heads{0});
}
