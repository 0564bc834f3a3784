#include <trellis/features/row_sums.hpp>

#include <trellis/base/simd.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/features/row_sums.simd.cpp"
#include <trellis/base/dispatch.hpp>

#include <trellis/base/tile.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

template <typename Sum, typename Value>
HWY_FLATTEN void add_token_rows(Sum* out, const Value* table, std::size_t width,
                                const FeatureRows& rows) {
  const std::uint32_t* const ids = rows.ids.data();
  const std::span<const std::uint32_t> ends = rows.ends;
  for_each_tile(width, [=]<std::size_t Size>(std::size_t offset) {
    Sum* row = out + offset;
    std::size_t index = 0;
    for (const std::size_t end : ends) {
      Tile<Size, Sum> sum;
      sum.load(row);
      HWY_UNROLL(1)
      for (; index < end; ++index) sum.add(table + offset + ids[index] * width);
      sum.store(row);
      row += width;
    }
  });
}

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trellis::simd {

void add_token_rows(float* out, const float* table, std::size_t width, const FeatureRows& rows) {
  TRELLIS_DISPATCH(add_token_rows(out, table, width, rows));
}
void add_token_rows(std::int16_t* out, const std::int8_t* table, std::size_t width,
                    const FeatureRows& rows) {
  TRELLIS_DISPATCH(add_token_rows(out, table, width, rows));
}
void add_token_rows(std::int16_t* out, const std::int16_t* table, std::size_t width,
                    const FeatureRows& rows) {
  TRELLIS_DISPATCH(add_token_rows(out, table, width, rows));
}

}  // namespace trellis::simd
#endif
