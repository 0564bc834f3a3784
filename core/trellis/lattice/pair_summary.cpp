#include <trellis/lattice/pair_summary.hpp>

#include <trellis/lattice/row_search.hpp>

#include <algorithm>

namespace trellis {

void PairSummary::load(const Lattice& lattice) {
  const std::size_t size = lattice.is_positional() ? 0 : lattice.matrix_size();
  columns_.resize(std::max({columns_.size(), size, lattice.stride()}));
  if (size == matrix_.size() && simd::are_equal(matrix_.data(), lattice.pair(1), size)) return;
  matrix_.resize(size);
  std::copy_n(lattice.pair(1), size, matrix_.data());
  has_column_.assign(lattice.labels(), 0);
  best_steps_.clear();
  worst_steps_.assign(lattice.labels(), std::nullopt);
}

const float* PairSummary::gather(const Lattice& lattice, int token, int label, float* column) {
  const float* into = lattice.pair(token) + label;
  for (int previous = 0; previous < lattice.labels(); ++previous) {
    column[previous] = into[previous * lattice.stride()];
  }
  std::fill(column + lattice.labels(), column + lattice.stride(), minus_infinity);
  return column;
}

const float* PairSummary::best_steps(const Lattice& lattice) {
  if (!best_steps_.empty()) return best_steps_.data();
  best_steps_.resize(lattice.stride());
  for (int label = 0; label < lattice.labels(); ++label) {
    best_steps_[label] = simd::maximum(lattice.steps_from(1, label), lattice.stride());
  }
  return best_steps_.data();
}

float PairSummary::worst_step(const Lattice& lattice, int label) {
  std::optional<float>& worst = worst_steps_[label];
  if (!worst) worst = std::ranges::min(std::span(lattice.steps_from(1, label), lattice.labels()));
  return *worst;
}

}  // namespace trellis
