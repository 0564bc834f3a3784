// The work is done in scaled probabilities, which is quick. Where a float's range is not enough for
// that, the version in logs takes over.
#include <trellis/lattice/marginals.hpp>

#include <trellis/lattice/scaled_forward_backward.hpp>

#include <algorithm>

namespace trellis {

ScaledTables Marginals::tables_for(const Lattice& lattice) {
  return {.tokens = static_cast<std::size_t>(lattice.tokens()),
          .labels = static_cast<std::size_t>(lattice.labels()),
          .stride = stride_,
          .unary = unary_.data(),
          .pairs = weights_.data(),
          .is_positional = positional_,
          .forward = forward_.data(),
          .onward = onward_.data(),
          .marginals = marginals_.data(),
          .scales = scales_.data()};
}

void Marginals::compute(const Lattice& lattice) {
  stride_ = lattice.stride();
  positional_ = lattice.is_positional();
  const std::size_t tokens = lattice.tokens();
  for (Floats* table : {&forward_, &onward_, &marginals_}) {
    table->resize(std::max(table->size(), tokens * stride_));
  }
  scales_.resize(std::max(scales_.size(), tokens + 1));
  unary_.resize(std::max(unary_.size(), tokens));
  for (int token = 0; token < lattice.tokens(); ++token) {
    unary_[token] = lattice.unary(token, &onward_[token * stride_]);
  }
  weights_.resize(std::max<std::size_t>(weights_.size(), lattice.pair_count()));
  for (int token = 1; token <= lattice.pair_count(); ++token) {
    weights_[token - 1].load(lattice, token);
  }

  const std::optional<double> log_partition = scaled_forward_backward(tables_for(lattice));
  log_partition_ = log_partition.value_or(0);
  used_logs_ = !log_partition;
  if (used_logs_) run_in_logs(lattice);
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
  const int steps = positional_ ? 1 : lattice.tokens() - 1;
  for (int token = 1; token < lattice.tokens(); token += steps) {
    add_pair_marginals(tables_for(lattice), token, steps, weight, gradient.pair(token));
  }
}

}  // namespace trellis
