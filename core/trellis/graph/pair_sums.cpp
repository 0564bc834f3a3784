// In logs, a message between variables of L values takes L x L exponentials. Out of logs it is a
// vector times a matrix, whose exponentials serve every factor that shares the table. That leaves L
// exponentials and L logarithms, as in forward-backward.
#include <trellis/graph/pair_sums.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {

const PairSums::Weights& PairSums::weights_of(const FactorGraph::Factor& factor, int side) {
  if (std::ssize(weights_) <= factor.table) weights_.resize(factor.table + 1);
  Weights& weights = weights_[factor.table][side];
  if (!weights.values.empty()) return weights;
  const FactorGraph::Table& table = graph_.table_of(factor);
  const int others = side == 0 ? table.columns : table.rows;
  const int owns = side == 0 ? table.rows : table.columns;
  const std::size_t stride = simd::padded(owns);
  weights.values.assign(others * stride, minus_infinity);
  float* values = weights.values.data();
  for (int other = 0; other < others; ++other) {
    for (int own = 0; own < owns; ++own) {
      values[other * stride + own] = side == 0 ? table.at(own, other) : table.at(other, own);
    }
  }
  const float top = simd::maximum(values, others * stride);
  weights.shift = top > minus_infinity ? top : 0;
  simd::exp_shifted(values, values, weights.shift, others * stride);
  return weights;
}

void PairSums::find(const FactorGraph::Factor& factor, int side, std::span<const double> heard,
                    std::span<double> sums) {
  constexpr float least_log_sum = -50;
  const Weights& weights = weights_of(factor, side);
  const double top = std::ranges::max(heard);
  const double shift = top > minus_infinity ? top : 0;
  in_.resize(simd::padded(heard.size()));
  out_.resize(simd::padded(sums.size()));
  std::ranges::transform(heard, in_.data(),
                         [shift](double score) { return static_cast<float>(score - shift); });
  simd::exp_shifted(in_.data(), in_.data(), 0, in_.size());
  simd::vector_matrix(out_.data(), in_.data(), 1, heard.size(), weights.values.data(), out_.size());
  simd::log(out_.data(), out_.data(), out_.size());
  std::transform(out_.data(), out_.data() + sums.size(), sums.begin(),
                 [total = shift + weights.shift](float log_sum) {
                   return (log_sum > least_log_sum ? log_sum : NAN) + total;
                 });
}

}  // namespace trellis
