#pragma once

#include <trellis/base/random.hpp>
#include <trellis/lattice/lattice.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

// Small random lattices, and the answers that listing all their paths gives.
namespace trellis::testing {

struct LatticeShape {
  int tokens = 3;
  int labels = 3;
  double spread = 2;
  double forbidden = 0;  // The chance that a part is masked.
  bool positional = false;
  bool leave = false;
};

inline Lattice random_lattice(Random& random, LatticeShape shape) {
  Lattice lattice;
  lattice.reset(shape.tokens, shape.labels);
  if (shape.positional) lattice.make_positional();
  if (shape.leave) lattice.add_leave();
  const auto fill = [&](float* row, double forbidden) {
    for (int label = 0; label < shape.labels; ++label) {
      row[label] = static_cast<float>((2 * random.uniform() - 1) * shape.spread);
      if (random.uniform() < forbidden) row[label] = minus_infinity;
    }
  };
  fill(lattice.start(), shape.forbidden);
  fill(lattice.stop(), shape.forbidden);
  for (int token = 0; token < shape.tokens; ++token) {
    fill(lattice.node(token), shape.forbidden);
    if (shape.leave && token + 1 < shape.tokens) fill(lattice.leave(token), 0);
  }
  for (int row = 0; row < lattice.pair_count() * shape.labels; ++row) {
    fill(lattice.pair(1) + row * lattice.stride(), shape.forbidden);
  }
  return lattice;
}

inline Lattice random_lattice(Random& random, double spread = 2) {
  return random_lattice(random, {.tokens = 1 + static_cast<int>(random.below(4)),
                                 .labels = 1 + static_cast<int>(random.below(4)),
                                 .spread = spread,
                                 .forbidden = random.below(2) == 0 ? 0 : 0.2,
                                 .positional = random.below(2) == 0,
                                 .leave = random.below(2) == 0});
}

struct ListedPath {
  Path labels;
  double score = 0;
  double probability = 0;
};

// The definition of a path's score, written apart from the library's.
inline double defined_score(const Lattice& lattice, const Path& path) {
  double score = double{lattice.start()[path.front()]} + lattice.stop()[path.back()];
  for (int token = 0; token < lattice.tokens(); ++token) {
    score += lattice.node(token)[path[token]];
    if (token > 0) score += lattice.pair(token, path[token - 1], path[token]);
    if (lattice.has_leave()) score += lattice.leave(token)[path[token]];
  }
  return score;
}

// Every path that is not forbidden, best first.
inline std::vector<ListedPath> list_paths(const Lattice& lattice) {
  std::vector<ListedPath> paths;
  Path path(lattice.tokens(), 0);
  for (int carry = 0; carry < lattice.tokens();) {
    const double score = defined_score(lattice, path);
    if (score > minus_infinity) paths.push_back({path, score});
    for (carry = 0; carry < lattice.tokens() && ++path[carry] == lattice.labels(); ++carry) {
      path[carry] = 0;
    }
  }
  std::ranges::stable_sort(paths, std::greater{}, &ListedPath::score);
  double total = 0;
  for (const ListedPath& listed : paths) total += std::exp(listed.score - paths[0].score);
  for (ListedPath& listed : paths) {
    listed.probability = std::exp(listed.score - paths[0].score) / total;
  }
  return paths;
}

template <typename Test>
double probability_that(const std::vector<ListedPath>& paths, const Test& holds) {
  double total = 0;
  for (const ListedPath& path : paths) total += holds(path.labels) ? path.probability : 0;
  return total;
}

// Two tokens and labels A and B, whose paths weigh BB 36, AA 30, AB 24 and BA 4.
inline Lattice two_token_lattice() {
  Lattice lattice;
  lattice.reset(2, 2);
  lattice.start()[0] = std::log(6.0F);
  lattice.start()[1] = std::log(4.0F);
  lattice.pair(1, 0, 0) = std::log(5.0F);
  lattice.pair(1, 0, 1) = std::log(4.0F);
  lattice.pair(1, 1, 1) = std::log(9.0F);
  return lattice;
}

}  // namespace trellis::testing
