#pragma once

#include <trellis/base/aligned.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <deque>

namespace trellis {

/// The memory of L-BFGS: its last few steps s, and the change y that each made in the gradient g.
/// This file is about speed alone; the algorithm is in lbfgs.cpp.
///
/// The vectors are millions of floats, so the cost is in reading them. Every vector in the two-loop
/// recursion is a sum of g, the s and the y, so it can be kept as their factors, and its dot
/// products follow from theirs (Chen, Wang and Zhou 2014). That leaves two sweeps over memory for
/// each step: add_products() and add_up(). Both take a range at a time, which stays in the cache.
class LbfgsHistory {
 public:
  static constexpr std::size_t capacity = 6;
  using Factors = std::array<double, capacity>;
  /// The vector g * gradient + the sum over i of s[i] * s_i + y[i] * y_i. The oldest has i = 0.
  struct Combination {
    double g = 0;
    Factors s{};
    Factors y{};
  };
  /// For each i: s_i . g, s_i . the newest y, y_i . g and y_i . the newest y. Then one spare.
  using Sums = std::array<double, 4 * capacity + 1>;

  std::size_t size() const { return pairs_.size(); }

  /// s_i . y_j, for i <= j.
  double s_dot_y(std::size_t i, std::size_t j) const { return pairs_[i].s_dot_y[j - i]; }
  double y_dot_y(std::size_t i, std::size_t j) const {
    return i <= j ? pairs_[i].y_dot_y[j - i] : pairs_[j].y_dot_y[i - j];
  }
  /// s_i . q, where q has only g and the y after i.
  double s_dot(std::size_t i, const Combination& q) const {
    double sum = q.g * pairs_[i].s_dot_g;
    for (std::size_t j = i + 1; j < size(); ++j) sum += q.y[j] * s_dot_y(i, j);
    return sum;
  }
  /// y_i . r, where r has no s from i on.
  double y_dot(std::size_t i, const Combination& r) const {
    double sum = r.g * pairs_[i].y_dot_g;
    for (std::size_t j = 0; j < size(); ++j) {
      sum += j < i ? r.y[j] * y_dot_y(i, j) + r.s[j] * s_dot_y(j, i) : r.y[j] * y_dot_y(i, j);
    }
    return sum;
  }

  /// Makes room for a new pair, in the memory of the oldest once there are enough.
  void begin_pair(std::size_t dimensions) {
    pairs_.emplace_back();
    if (size() > capacity) {
      pairs_.back().packed = std::move(pairs_.front().packed);
      pairs_.pop_front();
    }
    pairs_.back().packed.resize(dimensions);
  }
  /// Sets a range of the new pair to s(index) and y(index).
  void set_pair(std::size_t first, std::size_t count, const auto& s, const auto& y) {
    std::uint32_t* packed = pairs_.back().packed.data();
    for (std::size_t k = first; k < first + count; ++k) packed[k] = half(s(k)) << 16 | half(y(k));
  }
  /// Adds what that range gives to each dot product. `g` is the whole gradient.
  void add_products(std::size_t first, std::size_t count, const float* g, Sums& sums) const {
    const std::uint32_t* newest = pairs_.back().packed.data();
    for (double* sum = sums.data(); const Pair& pair : pairs_) {
      const std::uint32_t* packed = pair.packed.data();
      float sg = 0, sy = 0, yg = 0, yy = 0;
#pragma omp simd reduction(+ : sg, sy, yg, yy)
      for (std::size_t k = first; k < first + count; ++k) {
        sg += s_in(packed[k]) * g[k];
        sy += s_in(packed[k]) * y_in(newest[k]);
        yg += y_in(packed[k]) * g[k];
        yy += y_in(packed[k]) * y_in(newest[k]);
      }
      for (const float product : {sg, sy, yg, yy}) *sum++ += product;
    }
  }
  /// Takes the finished sums. The new pair is kept only if s . y > 0, the curvature condition,
  /// which can fail where the loss is not convex, as with partial labels.
  void end_pair(const Sums& sums) {
    const bool is_kept = sums[4 * (size() - 1) + 1] > 0;
    if (!is_kept) pairs_.pop_back();
    for (std::size_t i = 0; i < size(); ++i) {
      pairs_[i].s_dot_g = sums[4 * i];
      pairs_[i].y_dot_g = sums[4 * i + 2];
      if (is_kept) pairs_[i].s_dot_y.push_back(sums[4 * i + 1]);
      if (is_kept) pairs_[i].y_dot_y.push_back(sums[4 * i + 3]);
    }
  }

  /// Writes a range of scale * `vector` to the start of `out`. `g` is the whole gradient.
  void add_up(std::size_t first, std::size_t count, const float* g, const Combination& vector,
              double scale, float* out) const {
    const auto of_g = static_cast<float>(scale * vector.g);
    for (std::size_t k = 0; k < count; ++k) out[k] = of_g * g[first + k];
    for (std::size_t i = 0; i < size(); ++i) {
      const auto of_s = static_cast<float>(scale * vector.s[i]);
      const auto of_y = static_cast<float>(scale * vector.y[i]);
      const std::uint32_t* packed = &pairs_[i].packed[first];
      for (std::size_t k = 0; k < count; ++k) {
        out[k] = out[k] + of_s * s_in(packed[k]) + of_y * y_in(packed[k]);
      }
    }
  }

 private:
  struct Pair {
    // Since s and y only shape an estimate, each keeps the high 16 bits of its floats (bfloat16).
    AlignedVector<std::uint32_t> packed;
    double s_dot_g = 0, y_dot_g = 0;
    std::vector<double> s_dot_y, y_dot_y;  // With the y of this pair, and of each later one.
  };

  static std::uint32_t half(float x) { return (std::bit_cast<std::uint32_t>(x) + 0x8000) >> 16; }
  static float s_in(std::uint32_t packed) { return std::bit_cast<float>(packed & 0xffff0000); }
  static float y_in(std::uint32_t packed) { return std::bit_cast<float>(packed << 16); }

  std::deque<Pair> pairs_;  // The oldest first.
};

}  // namespace trellis
