// Viterbi (1967). The best path to a label extends a best path to some label before it:
//
//     best[t][j] = max over i of (best[t-1][i] + pair[i][j]) + node[t][j]
//
// Keeping the winning i, the back-pointer, would halve the speed of the vector loop, and all but
// one in L would never be read. So the forward pass keeps only maxima, and the backtrace finds each
// back-pointer again.
//
// With many labels, most are so far behind that their best step is no better than the leader's
// worst, and leaving those out changes no maximum. A scheme gives every leader a forbidden step, so
// under one this saves nothing.
#include <trellis/lattice/viterbi.hpp>

#include <trellis/lattice/row_search.hpp>

#include <algorithm>
#include <numeric>

namespace trellis {

std::span<const std::uint32_t> Viterbi::find_contenders(const Lattice& lattice,
                                                        const float* before) {
  const int leader = simd::greatest(before, lattice.labels()).place;
  const float bar = before[leader] + pairs_.worst_step(lattice, leader);
  return {contenders_.data(), simd::list_sums_from(bar, before, pairs_.best_steps(lattice),
                                                   lattice.labels(), contenders_.data())};
}

void Viterbi::fill(const Lattice& lattice) {
  // A float that has grown large loses the small differences, so long sentences are rebased.
  constexpr int rebase_interval = 32;
  const std::size_t stride = lattice.stride();
  table_.resize(std::max(table_.size(), lattice.tokens() * stride));
  bases_.resize(lattice.tokens());
  unary_.resize(stride);
  pairs_.load(lattice);
  contenders_.resize(lattice.labels() + simd::list_overrun);
  std::iota(contenders_.begin(), contenders_.end(), 0);
  const auto everyone = std::span(contenders_).first(lattice.labels());
  const bool prunes = lattice.labels() >= 4 * simd::vector_floats() && !lattice.is_positional();

  double base = 0;
  for (int token = 0; token < lattice.tokens(); ++token) {
    float* here = table_.data() + token * stride;
    const float* unary = lattice.unary(token, unary_.data());
    if (token == 0) {
      std::copy_n(unary, stride, here);
    } else {
      const float* before = here - stride;
      simd::max_plus(here, before, prunes ? find_contenders(lattice, before) : everyone,
                     lattice.pair(token), unary, stride);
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
  path.back() = simd::greatest(last, lattice.labels()).place;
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
  return simd::greatest_sum(column(lattice, token - 1), pairs_.steps_into(lattice, token, label),
                            lattice.labels())
      .place;
}

}  // namespace trellis
