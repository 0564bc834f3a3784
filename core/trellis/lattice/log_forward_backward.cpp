// Let step(t, i, j) be the score of going from label i to label j at token t. Textbooks call
// these two tables alpha and beta:
//
//     forward[t][j]    = log sum over i of exp(forward[t-1][i] + step(t, i, j))
//     backward[t-1][i] = log sum over j of exp(step(t, i, j) + backward[t][j])
#include <trellis/lattice/log_forward_backward.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {

double log_sum_exp(std::span<const double> terms) {
  const double top = *std::ranges::max_element(terms);
  if (top == minus_infinity) return top;
  double sum = 0;
  for (const double term : terms) sum += std::exp(term - top);
  return top + std::log(sum);
}

void LogForwardBackward::run(const Lattice& lattice) {
  const int tokens = lattice.tokens();
  const int labels = lattice.labels();
  labels_ = labels;
  forward_.resize(tokens * labels_);
  backward_.assign(tokens * labels_, 0.0);
  terms_.resize(labels_);
  log_partition_ = 0;
  if (tokens == 0) return;

  for (int j = 0; j < labels; ++j) forward_[j] = lattice.step_score(0, 0, j);
  for (int t = 1; t < tokens; ++t) {
    for (int j = 0; j < labels; ++j) {
      for (int i = 0; i < labels; ++i) terms_[i] = forward(t - 1, i) + lattice.step_score(t, i, j);
      forward_[t * labels_ + j] = log_sum_exp(terms_);
    }
  }
  log_partition_ = log_sum_exp(std::span(forward_).last(labels_));
  if (!(log_partition_ > minus_infinity)) throw NoPath();

  for (int t = tokens - 1; t > 0; --t) {
    for (int i = 0; i < labels; ++i) {
      for (int j = 0; j < labels; ++j) terms_[j] = lattice.step_score(t, i, j) + backward(t, j);
      backward_[(t - 1) * labels_ + i] = log_sum_exp(terms_);
    }
  }
}

double LogForwardBackward::marginal(int token, int label) const {
  return std::exp(forward(token, label) + backward(token, label) - log_partition_);
}

double LogForwardBackward::pair_marginal(const Lattice& lattice, int token, int previous,
                                         int label) const {
  return std::exp(forward(token - 1, previous) + lattice.step_score(token, previous, label) +
                  backward(token, label) - log_partition_);
}

}  // namespace trellis
