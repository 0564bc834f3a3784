#include <trellis/features/row_gradients.hpp>

#include <trellis/base/simd.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/features/row_gradients.simd.cpp"
#include <trellis/base/dispatch.hpp>

#include <trellis/base/tile.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

HWY_FLATTEN void add_to_token_rows(float* table, std::size_t width, const FeatureRows& rows,
                                   const float* in) {
  const std::uint32_t* const ids = rows.ids.data();
  const std::span<const std::uint32_t> ends = rows.ends;
  for_each_tile(width, [=]<std::size_t Size>(std::size_t offset) {
    const float* term = in + offset;
    std::size_t index = 0;
    for (const std::size_t end : ends) {
      Tile<Size> gradient;
      gradient.load(term);
      for (; index < end; ++index) {
        float* row = table + offset + ids[index] * width;
        Tile<Size> sum = gradient;
        sum.add(row);
        sum.store(row);
      }
      term += width;
    }
  });
}

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void trellis::simd::add_to_token_rows(float* table, std::size_t width, const FeatureRows& rows,
                                      const float* in) {
  TRELLIS_DISPATCH(add_to_token_rows(table, width, rows, in));
}
#endif
