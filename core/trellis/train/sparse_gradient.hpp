#pragma once

#include <trellis/features/token_features.hpp>
#include <trellis/train/gradient_sink.hpp>

#include <cstddef>
#include <vector>

namespace trellis {

/// Passes the gradient of a sum of sparse rows back to those rows. Threads share the work by rows,
/// each with a shard of its own, so that every row takes its terms in the same order however many
/// threads there are.
class SparseGradient {
 public:
  struct Target {
    GradientSink* sink = nullptr;
    std::size_t parameter = 0;
    std::size_t width = 0;
    std::size_t shard = 0;
    std::size_t shards = 1;
  };

  void aim(const Target& target) { target_ = target; }

  /// `gradient` is that of the sum of `token`'s rows, in a sentence of that `weight`.
  void add(const FeatureRows& features, std::size_t token, const float* gradient, float weight);

 private:
  Target target_;
  Floats trimmed_;
  std::vector<std::uint32_t> rows_;
  std::vector<float> scales_;
};

}  // namespace trellis
