#pragma once

#include <trellis/encoders/gradient_sink.hpp>
#include <trellis/features/token_features.hpp>

#include <cstddef>

namespace trellis {

/// Passes the gradient of a sum of sparse rows back to those rows.
class SparseGradient {
 public:
  struct Target {
    GradientSink* sink = nullptr;
    std::size_t parameter = 0;
    std::size_t width = 0;
  };

  void aim(const Target& target) { target_ = target; }

  /// `gradient` is that of the sum of `token`'s rows, in a sentence of that `weight`.
  void add(const FeatureRows& features, std::size_t token, const float* gradient, float weight);

 private:
  Target target_;
  Floats trimmed_;
};

}  // namespace trellis
