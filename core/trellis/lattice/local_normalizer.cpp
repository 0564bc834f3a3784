// A maximum-entropy Markov model (McCallum, Freitag and Pereira 2000) is a softmax at each step:
//
//     P(j | i, t) = exp(pair[i][j] + node[t][j]) / Z[t][i]
//
// Z depends on the label that is being left, so -log Z[t][i] goes in leave[t-1][i], and the lattice
// stays T x L. All of Z[t] is one product of exp(pair) with exp(node[t]); an entry that underflows
// is summed again in logs.
#include <trellis/lattice/local_normalizer.hpp>

#include <trellis/lattice/log_forward_backward.hpp>

#include <algorithm>

namespace trellis {

double LocalNormalizer::log_sum_after(const Lattice& lattice, int token, int previous) {
  terms_.resize(lattice.labels());
  for (int label = 0; label < lattice.labels(); ++label) {
    terms_[label] = lattice.step_score(token, previous, label);
  }
  const double sum = log_sum_exp(terms_);
  return sum > minus_infinity ? sum : 0;  // A dead end is forbidden already.
}

void LocalNormalizer::normalize(Lattice& lattice) {
  if (lattice.tokens() == 0) return;
  constexpr float least_log_sum = -50;
  const std::size_t stride = lattice.stride();
  row_.resize(stride);
  lattice.add_leave();

  const auto first = static_cast<float>(log_sum_after(lattice, 0, 0));
  for (int label = 0; label < lattice.labels(); ++label) lattice.start()[label] -= first;

  // Going forward, leave[token] is still 0, so that unary() is the node and perhaps `stop`.
  for (int token = 1; token < lattice.tokens(); ++token) {
    if (token <= lattice.pair_count()) weights_.load(lattice, token);
    float* row = row_.data();
    const float shift = weights_.shift() + exp_below_one(row, lattice.unary(token, row), stride);
    float* leave = lattice.leave(token - 1);
    simd::vector_matrix(leave, row, 1, lattice.labels(), weights_.backward(), stride);
    simd::log(row, leave, stride);
    std::fill_n(leave, stride, 0.0F);
    for (int label = 0; label < lattice.labels(); ++label) {
      leave[label] = row[label] > least_log_sum
                         ? -(row[label] + shift)
                         : -static_cast<float>(log_sum_after(lattice, token, label));
    }
  }
}

}  // namespace trellis
