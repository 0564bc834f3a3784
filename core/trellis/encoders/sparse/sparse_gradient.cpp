#include <trellis/encoders/sparse/sparse_gradient.hpp>

namespace trellis {

void SparseGradient::add(const FeatureRows& features, std::size_t token, const float* gradient,
                         float weight) {
  // After a pass or two most tokens are right by a wide margin, and most labels are hopeless at any
  // token. Leaving those terms out saves most of the writes, and keeps the model's rows sparse.
  constexpr float negligible = 0.02F;
  if (!target_.sink->is_exact()) {
    trimmed_.resize(target_.width);
    if (!simd::drop_small(trimmed_.data(), gradient, negligible * weight, target_.width)) return;
    gradient = trimmed_.data();
  }
  target_.sink->add(target_.parameter, features.ids_of(token), features.values_of(token), gradient);
}

}  // namespace trellis
