#pragma once

#include <trellis/base/aligned.hpp>
#include <trellis/base/error.hpp>
#include <trellis/base/simd.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace trellis {

using simd::minus_infinity;

/// A label for each token.
using Path = std::vector<int>;

/// Thrown by an algorithm when masks and pins leave no path.
class NoPath : public Error {
 public:
  NoPath() : Error("no label sequence is possible: every path crosses a forbidden step") {}
};

/// The scores of every labelling of one sentence, which textbooks also call a trellis. `node` holds
/// the emission scores, and `pair` the transition scores. A path y scores
///
///     start[y0] + sum of node[t][yt] + sum of (leave[t-1][yt-1] + pair[t][yt-1][yt]) + stop[ylast]
///
/// Minus infinity forbids a part. Rows are stride() floats long, and the entries past labels() are
/// padding. Resetting keeps the memory. A gradient with respect to these scores has the same shape,
/// and is held in the same class.
class Lattice {
 public:
  /// All scores 0, one pair matrix for all positions, and no `leave`.
  void reset(int tokens, int labels) { reset(tokens, labels, minus_infinity); }
  /// Zeros in the shape of `scores`, padding included.
  void reset_as_gradient_of(const Lattice& scores);

  int tokens() const { return tokens_; }
  int labels() const { return labels_; }
  std::size_t stride() const { return stride_; }
  /// The floats in a pair matrix: labels() rows.
  std::size_t matrix_size() const { return labels_ * stride_; }

  float* start() { return ends_.data(); }
  const float* start() const { return ends_.data(); }
  float* stop() { return ends_.data() + stride_; }
  const float* stop() const { return ends_.data() + stride_; }
  float* node(int token) { return node_.data() + token * stride_; }
  const float* node(int token) const { return node_.data() + token * stride_; }

  /// The matrix [previous][label] of the step into `token`, from 1.
  float* pair(int token) { return pair_.data() + pair_offset(token); }
  const float* pair(int token) const { return pair_.data() + pair_offset(token); }
  float& pair(int token, int previous, int label) {
    return pair(token)[previous * stride_ + label];
  }
  float pair(int token, int previous, int label) const {
    return pair(token)[previous * stride_ + label];
  }

  /// The row of steps from `previous` into `token`. For token 0 that is `start`.
  const float* steps_from(int token, int previous) const {
    return token == 0 ? start() : pair(token) + previous * stride_;
  }

  /// The number of distinct pair matrices; they are pair(1), pair(2) and so on.
  int pair_count() const { return positional_ ? tokens_ - 1 : 1; }
  bool is_positional() const { return positional_; }
  /// Gives each step a copy of the pair matrix, for scores that see the input.
  void make_positional();
  /// Adds a matrix to that of every step.
  void add_to_pairs(const float* matrix);

  /// Multiplies every score by a positive factor.
  void scale(float factor);

  bool has_leave() const { return !leave_.empty(); }
  /// Adds `leave`, as zeros. Its last row stays zero.
  void add_leave() { leave_.assign(node_.size(), 0.0F); }
  float* leave(int token) { return leave_.data() + token * stride_; }
  const float* leave(int token) const { return leave_.data() + token * stride_; }

  /// Forbids every label at `token` but those listed, which are in rising order.
  void restrict(int token, std::span<const int> allowed);
  void pin(int token, int label) { restrict(token, {&label, 1}); }

  /// What choosing `label` at `token` adds to a path that came from `previous`, which token 0
  /// ignores. The first step includes `start` and the last `stop`.
  double step_score(int token, int previous, int label) const {
    double score = node(token)[label];
    score += steps_from(token, previous)[label];
    if (token > 0 && has_leave()) score += leave(token - 1)[previous];
    if (token == tokens_ - 1) score += stop()[label];
    return score;
  }
  /// The same for every label at once, as a padded row.
  void step_scores(int token, int previous, float* row) const;
  double score(std::span<const int> path) const;

  /// All that depends on the label at `token` alone: its node and `leave`, and `start` or `stop`
  /// at the ends. Returns the node's own row where that is all, and else `buffer`, filled.
  const float* unary(int token, float* buffer) const;

  /// Adds `amount` to each part of `path`, `leave` aside.
  void add_to_path(std::span<const int> path, float amount);
  /// Adds `scale` times a padded row to the parts of the steps that step_scores() lists.
  void add_to_step(int token, int previous, const float* row, float scale);

 private:
  void reset(int tokens, int labels, float padding);
  std::size_t pair_offset(int token) const { return positional_ ? (token - 1) * matrix_size() : 0; }

  int tokens_ = 0;
  int labels_ = 0;
  std::size_t stride_ = 0;
  bool positional_ = false;
  Floats ends_;   // [2][stride]: start and stop
  Floats node_;   // [tokens][stride]
  Floats pair_;   // [1 or tokens - 1][labels][stride]
  Floats leave_;  // [tokens][stride], or empty
};

/// Throws if `tokens` times `per_token` is past limits::lattice_cells. `what` names the factor.
void check_lattice_size(int tokens, std::size_t per_token, std::string_view what);

}  // namespace trellis
