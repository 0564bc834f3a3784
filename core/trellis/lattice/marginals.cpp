// Forward-backward in scaled probabilities (Rabiner 1989), whose forward and backward tables are
// his alpha and beta. With U = exp(unary) and P = exp(pair):
//
//     forward[t]  = (forward[t-1] P) * U[t] / sum[t-1]     where sum[t] is that of forward[t]
//     backward[t] = P onward[t+1]                          and 1 / sum[t] at the last token
//     onward[t]   = backward[t] * U[t] / sum[t-1]
//
// Rabiner divides each row by its own sum. To do so one step later keeps the numbers as near to 1,
// and no step then waits for a division.
//
// A label's marginal is forward * backward, a pair's is forward[t-1][i] P[i][j] onward[t][j], and
// the partition function is the product of the sums. That takes L exponentials a token, where logs
// take L x L. It loses when the scores spread over more than a float's range, and the path that
// wins in the end looked hopeless on the way. Then a sum is tiny or an onward value is huge, and
// the version in logs takes over.
#include <trellis/lattice/marginals.hpp>

#include <trellis/lattice/marginal_kernels.hpp>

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
  scales_.resize(lattice.tokens() + 1);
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
  const std::size_t labels = lattice.labels();
  log_partition_ = 0;
  for (int token = 0; token < lattice.tokens(); ++token) {
    log_partition_ += marginal_kernels::subtract_greatest(
        &onward_[token * stride_], lattice.unary(token, row_.data()), stride_);
  }
  simd::exp_shifted(onward_.data(), onward_.data(), 0, lattice.tokens() * stride_);

  double product = 1;  // Of the sums whose log is yet to be taken.
  scales_[0] = 1;
  for (int token = 0; token < lattice.tokens(); ++token) {
    float* here = &forward_[token * stride_];
    const float* unary = &onward_[token * stride_];
    float sum = 0;
    if (token == 0) {
      std::copy_n(unary, stride_, here);
      sum = simd::sum(here, stride_);
    } else {
      sum = marginal_kernels::step(here, row_.data(), here - stride_,
                                   {weights(token).forward(), labels, stride_}, unary,
                                   scales_[token]);
      log_partition_ += weights(token).shift();
    }
    if (!(sum > least_sum)) return false;
    scales_[token + 1] = 1 / sum;
    product *= sum;
    if (token % 16 == 15) log_partition_ += std::log(std::exchange(product, 1));
  }
  log_partition_ += std::log(product);
  return true;
}

bool Marginals::run_backward(const Lattice& lattice) {
  constexpr float greatest_onward = 1e20F;
  const std::size_t labels = lattice.labels();
  Floats& backward = marginals_;
  for (int token = lattice.tokens() - 1; token >= 0; --token) {
    float* here = &backward[token * stride_];
    float* onward = &onward_[token * stride_];
    float sum = 0;
    if (token == lattice.tokens() - 1) {
      std::fill_n(here, stride_, scales_[token + 1]);
      sum = simd::multiply(onward, onward, here, scales_[token], stride_);
    } else {
      sum = marginal_kernels::step(onward, here, onward + stride_,
                                   {weights(token + 1).backward(), labels, stride_}, onward,
                                   scales_[token]);
    }
    if (!(sum < greatest_onward)) return false;
  }
  simd::multiply(marginals_.data(), forward_.data(), backward.data(), 1,
                 lattice.tokens() * stride_);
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
  const std::size_t labels = lattice.labels();
  const int steps = positional_ ? 1 : lattice.tokens() - 1;
  for (int token = 1; token < lattice.tokens(); token += steps) {
    marginal_kernels::add_outer_products(
        gradient.pair(token), {weights(token).forward(), labels, stride_}, weight,
        &forward_[(token - 1) * stride_], &onward_[token * stride_], steps);
  }
}

}  // namespace trellis
