#pragma once

#include <trellis/base/simd.hpp>
#include <trellis/train/optimizers/lbfgs_sweeps.hpp>

#include <deque>
#include <vector>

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
  using Factors = std::vector<double>;
  /// The vector g * gradient + the sum over i of s[i] * s_i + y[i] * y_i. The oldest has i = 0.
  struct Combination {
    double g = 0;
    Factors s;
    Factors y;
  };
  /// For each i: s_i . g, s_i . the newest y, y_i . g and y_i . the newest y.
  using Sums = std::vector<double>;

  explicit LbfgsHistory(std::size_t capacity) : capacity_(capacity) {}

  std::size_t size() const { return pairs_.size(); }
  std::size_t sum_count() const { return 4 * size(); }
  /// `factor` times the gradient.
  Combination gradient_times(double factor) const {
    return {factor, Factors(size()), Factors(size())};
  }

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
    if (size() > capacity_) {
      pairs_.back().packed = std::move(pairs_.front().packed);
      pairs_.pop_front();
    }
    pairs_.back().packed.resize(dimensions);
  }
  /// Sets a range of the new pair. `s` and `y` start at `first` too.
  void set_pair(std::size_t first, std::size_t count, lbfgs_sweeps::Change s,
                lbfgs_sweeps::Change y) {
    lbfgs_sweeps::pack_pair(&pairs_.back().packed[first], s, y, count);
  }
  /// Adds what that range gives to each dot product. `g` starts at `first`.
  void add_products(std::size_t first, std::size_t count, const float* g, Sums& sums) const {
    for (std::size_t i = 0; i < size(); ++i) {
      lbfgs_sweeps::add_products(&sums[4 * i], &pairs_[i].packed[first],
                                 &pairs_.back().packed[first], g, count);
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

  /// Writes a range of scale * `vector` to the start of `out`. `g` starts at `first`.
  void add_up(std::size_t first, std::size_t count, const float* g, const Combination& vector,
              double scale, float* out) const {
    simd::scale(out, g, static_cast<float>(scale * vector.g), count);
    for (std::size_t i = 0; i < size(); ++i) {
      lbfgs_sweeps::add_pair(out, &pairs_[i].packed[first], static_cast<float>(scale * vector.s[i]),
                             static_cast<float>(scale * vector.y[i]), count);
    }
  }

 private:
  struct Pair {
    Floats packed;  // See pack_pair().
    double s_dot_g = 0, y_dot_g = 0;
    std::vector<double> s_dot_y, y_dot_y;  // With the y of this pair, and of each later one.
  };

  std::size_t capacity_;
  std::deque<Pair> pairs_;  // The oldest first.
};

}  // namespace trellis
