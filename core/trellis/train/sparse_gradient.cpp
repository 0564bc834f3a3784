#include <trellis/train/sparse_gradient.hpp>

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
  const std::span<const std::uint32_t> rows = features.ids_of(token);
  const float* scales = features.values_of(token);
  if (target_.shards == 1) return target_.sink->add(target_.parameter, rows, scales, gradient);

  // Neighbouring rows share cache lines, so they go to the same shard.
  constexpr std::uint32_t run = 16;
  rows_.resize(rows.size());
  scales_.resize(rows.size());
  std::size_t count = 0;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    rows_[count] = rows[index];
    if (scales != nullptr) scales_[count] = scales[index];
    const std::uint64_t spread = static_cast<std::uint32_t>(rows[index] / run * 0x9e3779b9U);
    count += static_cast<std::size_t>((spread * target_.shards) >> 32 == target_.shard);
  }
  target_.sink->add(target_.parameter, {rows_.data(), count},
                    scales == nullptr ? nullptr : scales_.data(), gradient);
}

}  // namespace trellis
