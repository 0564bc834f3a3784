// Forward-backward in scaled probabilities (Rabiner 1989), whose forward and backward tables are
// his alpha and beta. With U = exp(unary) and P = exp(pair):
//
//     forward[t]    = (forward[t-1] P) * U[t] / sum[t]     so that the row sums to 1
//     onward[t]     = U[t] * backward[t] / sum[t]
//     backward[t-1] = P onward[t]
//
// A label's marginal is forward * backward, a pair's is forward[t-1][i] P[i][j] onward[t][j], and
// the partition function is the product of the sums. That takes L exponentials a token, where logs
// take L x L. It loses when the scores spread over more than a float's range, and the path that
// wins in the end looked hopeless on the way. Then a sum is tiny or a backward value is huge, and
// the version in logs takes over.
#include <trellis/lattice/marginals.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {

void Marginals::compute(const Lattice& lattice) {
  stride_ = lattice.stride();
  positional_ = lattice.is_positional();
  const std::size_t cells = lattice.tokens() * stride_;
  for (Floats* table : {&forward_, &onward_, &marginals_}) {
    table->resize(std::max(table->size(), cells));
  }
  scales_.resize(lattice.tokens());
  row_.resize(stride_);
  weights_.resize(std::max<std::size_t>(weights_.size(), lattice.pair_count()));
  for (int token = 1; token <= lattice.pair_count(); ++token) {
    weights_[token - 1].load(lattice, token);
  }

  used_logs_ = !run_forward(lattice) || !run_backward(lattice);
  if (used_logs_) run_in_logs(lattice);
}

bool Marginals::run_forward(const Lattice& lattice) {
  constexpr float least_sum = 1e-10F;
  log_partition_ = 0;
  double product = 1;  // Of the sums whose log is yet to be taken.
  for (int token = 0; token < lattice.tokens(); ++token) {
    float* here = forward_.data() + token * stride_;
    float* unary = onward_.data() + token * stride_;
    log_partition_ += exp_below_one(unary, lattice.unary(token, row_.data()), stride_);
    if (token == 0) {
      std::fill_n(here, stride_, 1.0F);
    } else {
      simd::vector_matrix(here, here - stride_, 1, lattice.labels(), weights(token).forward(),
                          stride_);
      log_partition_ += weights(token).shift();
    }
    const float sum = simd::multiply(here, here, unary, 1, stride_);
    if (!(sum > least_sum)) return false;
    scales_[token] = 1 / sum;
    simd::scale(here, here, scales_[token], stride_);
    product *= sum;
    if (token % 16 == 15) log_partition_ += std::log(std::exchange(product, 1));
  }
  log_partition_ += std::log(product);
  return true;
}

bool Marginals::run_backward(const Lattice& lattice) {
  constexpr float greatest_backward = 1e12F;
  float* backward = row_.data();
  std::fill_n(backward, stride_, 1.0F);
  for (int token = lattice.tokens() - 1; token >= 0; --token) {
    const std::size_t row = token * stride_;
    simd::multiply(&marginals_[row], &forward_[row], backward, 1, stride_);
    if (token == 0) break;
    const float sum =
        simd::multiply(&onward_[row], &onward_[row], backward, scales_[token], stride_);
    if (!(sum < greatest_backward)) return false;
    simd::vector_matrix(backward, &onward_[row], 1, lattice.labels(), weights(token).backward(),
                        stride_);
  }
  return true;
}

void Marginals::run_in_logs(const Lattice& lattice) {
  logs_.run(lattice);
  log_partition_ = logs_.log_partition();
  std::fill_n(marginals_.data(), lattice.tokens() * stride_, 0.0F);
  for (int token = 0; token < lattice.tokens(); ++token) {
    for (int label = 0; label < lattice.labels(); ++label) {
      marginals_[token * stride_ + label] = static_cast<float>(logs_.marginal(token, label));
    }
  }
}

double Marginals::pair(const Lattice& lattice, int token, int previous, int label) const {
  if (used_logs_) return logs_.pair_marginal(lattice, token, previous, label);
  return double{forward_[(token - 1) * stride_ + previous]} *
         weights(token).forward()[previous * stride_ + label] * onward_[token * stride_ + label];
}

double Marginals::segment(const Lattice& lattice, std::span<const int> path, int begin, int end,
                          const std::function<bool(int)>& may_precede,
                          const std::function<bool(int)>& may_follow) const {
  // The labels form a Markov chain, so each condition multiplies in given its neighbour alone.
  const auto given = [&](int token, double joint) {
    const double marginal = at(token)[path[token]];
    return marginal > 0 ? joint / marginal : 0;
  };
  double probability = at(begin)[path[begin]];
  for (int token = begin + 1; token < end; ++token) {
    probability *= given(token - 1, pair(lattice, token, path[token - 1], path[token]));
  }
  double before = 0;
  double after = 0;
  for (int label = 0; label < lattice.labels(); ++label) {
    if (begin > 0 && may_precede(label)) before += pair(lattice, begin, label, path[begin]);
    if (end < lattice.tokens() && may_follow(label)) {
      after += pair(lattice, end, path[end - 1], label);
    }
  }
  if (begin > 0) probability *= given(begin, before);
  if (end < lattice.tokens()) probability *= given(end - 1, after);
  return std::min(probability, 1.0);
}

void Marginals::add_expectations(const Lattice& lattice, float weight, Lattice& gradient) {
  if (lattice.tokens() == 0) return;
  simd::add_scaled(gradient.node(0), at(0), weight, lattice.tokens() * stride_);
  simd::add_scaled(gradient.start(), at(0), weight, stride_);
  simd::add_scaled(gradient.stop(), at(lattice.tokens() - 1), weight, stride_);
  if (!used_logs_) return add_pair_expectations(lattice, weight, gradient);

  for (int token = 1; token < lattice.tokens(); ++token) {
    for (int i = 0; i < lattice.labels(); ++i) {
      for (int j = 0; j < lattice.labels(); ++j) {
        gradient.pair(token, i, j) += weight * static_cast<float>(pair(lattice, token, i, j));
      }
    }
  }
}

void Marginals::add_pair_expectations(const Lattice& lattice, float weight, Lattice& gradient) {
  // P factors out of the sum over the steps that share it, which leaves a product of matrices.
  const int steps = positional_ ? 1 : lattice.tokens() - 1;
  for (int token = 1; token < lattice.tokens(); token += steps) {
    for (int i = 0; i < lattice.labels(); ++i) {
      float* row = row_.data();
      simd::vector_matrix(row, &forward_[(token - 1) * stride_ + i], stride_, steps,
                          &onward_[token * stride_], stride_);
      simd::multiply(row, row, weights(token).forward() + i * stride_, weight, stride_);
      simd::add_scaled(gradient.pair(token) + i * stride_, row, 1, stride_);
    }
  }
}

}  // namespace trellis
