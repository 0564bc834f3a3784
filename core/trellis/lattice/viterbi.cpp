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

#include <algorithm>
#include <numeric>

namespace trellis {

// Returns whether it is worth looking for the contenders at each token.
bool Viterbi::prepare_contenders(const Lattice& lattice) {
  const int least_labels = 4 * simd::vector_floats();
  contenders_.resize(lattice.labels());
  std::iota(contenders_.begin(), contenders_.end(), 0);
  if (lattice.labels() < least_labels || lattice.is_positional()) return false;
  best_steps_.clear();
  for (int label = 0; label < lattice.labels(); ++label) {
    best_steps_.push_back(
        simd::maximum(lattice.pair(1) + label * lattice.stride(), lattice.stride()));
  }
  worst_steps_.assign(lattice.labels(), std::nullopt);
  return true;
}

std::span<const std::uint32_t> Viterbi::find_contenders(const Lattice& lattice,
                                                        const float* before) {
  const auto labels = static_cast<std::uint32_t>(lattice.labels());
  const float top = simd::maximum(before, lattice.stride());
  std::uint32_t leader = 0;
  while (leader + 1 < labels && before[leader] != top) ++leader;
  std::optional<float>& worst = worst_steps_[leader];
  const std::span steps(lattice.pair(1) + leader * lattice.stride(), labels);
  if (!worst) worst = std::ranges::min(steps);
  const float bar = top + *worst;
  std::size_t count = 0;
  for (std::uint32_t label = 0; label < labels; ++label) {
    contenders_[count] = label;
    count += static_cast<std::size_t>(!(before[label] + best_steps_[label] < bar));
  }
  return std::span(contenders_).first(count);
}

void Viterbi::fill(const Lattice& lattice) {
  // A float that has grown large loses the small differences, so long sentences are rebased.
  constexpr int rebase_interval = 32;
  const std::size_t stride = lattice.stride();
  table_.resize(std::max(table_.size(), lattice.tokens() * stride));
  bases_.resize(lattice.tokens());
  unary_.resize(stride);
  const bool prunes = prepare_contenders(lattice);

  double base = 0;
  for (int token = 0; token < lattice.tokens(); ++token) {
    float* here = table_.data() + token * stride;
    const float* unary = lattice.unary(token, unary_.data());
    if (token == 0) {
      std::copy_n(unary, stride, here);
    } else {
      const float* before = here - stride;
      simd::max_plus(here, before, prunes ? find_contenders(lattice, before) : contenders_,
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
