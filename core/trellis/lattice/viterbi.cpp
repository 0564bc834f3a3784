// Viterbi (1967). The best path to a label extends a best path to some label before it:
//
//     best[t][j] = max over i of (best[t-1][i] + pair[i][j]) + node[t][j]
//
// Keeping the winning i would halve the speed of the vector loop, and all but one in L would never
// be read. So the way forward keeps only maxima, and the way back finds each winner again.
#include <trellis/lattice/viterbi.hpp>

#include <algorithm>

namespace trellis {

void Viterbi::fill(const Lattice& lattice) {
  // A float that has grown large loses the small differences, so long sentences are rebased.
  constexpr int rebase_interval = 32;
  const std::size_t stride = lattice.stride();
  table_.resize(std::max(table_.size(), lattice.tokens() * stride));
  bases_.resize(lattice.tokens());
  unary_.resize(stride);

  double base = 0;
  for (int token = 0; token < lattice.tokens(); ++token) {
    float* here = table_.data() + token * stride;
    const float* unary = lattice.unary(token, unary_.data());
    if (token == 0) {
      std::copy_n(unary, stride, here);
    } else {
      simd::max_plus(here, here - stride, lattice.labels(), lattice.pair(token), unary, stride);
    }
    if ((token + 1) % rebase_interval == 0) {
      const float top = simd::maximum(here, stride);
      if (top == minus_infinity) throw NoPath();
      for (std::size_t label = 0; label < stride; ++label) here[label] -= top;
      base += top;
    }
    bases_[token] = base;
  }
}

void Viterbi::decode(const Lattice& lattice, Path& path) {
  path.resize(lattice.tokens());
  if (path.empty()) return;
  fill(lattice);
  const float* last = column(lattice, lattice.tokens() - 1);
  path.back() = static_cast<int>(std::max_element(last, last + lattice.labels()) - last);
  if (!(last[path.back()] > minus_infinity)) throw NoPath();
  for (int token = lattice.tokens() - 1; token > 0; --token) {
    path[token - 1] = back(lattice, token, path[token]);
  }
}

double Viterbi::best(const Lattice& lattice, int token, int label) const {
  const double score = bases_[token] + column(lattice, token)[label];
  return lattice.has_leave() && score > minus_infinity ? score - lattice.leave(token)[label]
                                                       : score;
}

int Viterbi::back(const Lattice& lattice, int token, int label) const {
  const float* before = column(lattice, token - 1);
  const float* into = lattice.pair(token) + label;
  int winner = 0;
  float top = minus_infinity;
  for (int previous = 0; previous < lattice.labels(); ++previous) {
    const float score = before[previous] + into[previous * lattice.stride()];
    winner = score > top ? previous : winner;
    top = std::max(top, score);
  }
  return winner;
}

}  // namespace trellis
