// Greedy search: from left to right, each token takes the label that scores most after the label
// just chosen, and no choice is ever changed. That reads one row of the pair matrix for each token,
// where Viterbi may read them all.
//
// It can run into a dead end, as when it chooses O before a token that is pinned to I-PER. It then
// starts again as a beam of width 1, which looks ahead for those.
#include <trellis/lattice/greedy.hpp>

#include <trellis/lattice/row_search.hpp>

namespace trellis {
namespace {

/// The label with the best step score; on a tie, the lowest.
int best_step(const Lattice& lattice, int token, int previous) {
  // Before the last token, steps differ by just two terms. Rounding their sum to a float can make
  // two labels tie, but cannot put them in the wrong order.
  if (token + 1 < lattice.tokens()) {
    const auto [label, is_tied] = simd::greatest_sum(lattice.steps_from(token, previous),
                                                     lattice.node(token), lattice.labels());
    if (!is_tied) return label;
  }
  int best = 0;
  double top = minus_infinity;
  for (int label = 0; label < lattice.labels(); ++label) {
    const double score = lattice.step_score(token, previous, label);
    best = score > top ? label : best;
    top = score > top ? score : top;
  }
  return best;
}

}  // namespace

void Greedy::decode(const Lattice& lattice, Path& path) {
  path.resize(lattice.tokens());
  for (int token = 0, previous = 0; token < lattice.tokens(); previous = path[token++]) {
    path[token] = best_step(lattice, token, previous);
    if (!(lattice.step_score(token, previous, path[token]) > minus_infinity)) {
      return careful_.decode(lattice, path);
    }
  }
}

}  // namespace trellis
