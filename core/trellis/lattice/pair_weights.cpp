#include <trellis/lattice/pair_weights.hpp>

#include <cstring>

namespace trellis {

float exp_below_one(float* out, const float* scores, std::size_t width) {
  const float top = simd::maximum(scores, width);
  const float shift = top > minus_infinity ? top : 0;
  simd::exp_shifted(out, scores, shift, width);
  return shift;
}

void PairWeights::load(const Lattice& lattice, int token) {
  const float* scores = lattice.pair(token);
  const std::size_t size = lattice.matrix_size();
  if (size == scores_.size() && std::memcmp(scores, scores_.data(), size * sizeof(float)) == 0) {
    return;
  }
  if (size != scores_.size()) {
    scores_.resize(size);
    forward_.resize(size);
    backward_.assign(size, 0.0F);
  }
  std::memcpy(scores_.data(), scores, size * sizeof(float));
  shift_ = exp_below_one(forward_.data(), scores, size);
  const std::size_t stride = lattice.stride();
  for (int i = 0; i < lattice.labels(); ++i) {
    for (int j = 0; j < lattice.labels(); ++j) backward_[j * stride + i] = forward_[i * stride + j];
  }
}

}  // namespace trellis
