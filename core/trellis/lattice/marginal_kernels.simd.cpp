#include <trellis/lattice/marginal_kernels.hpp>

#include <trellis/base/simd.hpp>

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/lattice/marginal_kernels.simd.cpp"
#include <trellis/base/dispatch.hpp>

#include <trellis/base/tile.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE::forward_backward {

using marginal_kernels::Square;

float subtract_greatest(float* out, const float* scores, std::size_t width) {
  using Row = Tile<simd::lanes>;
  Row::Part greatest = Row::part_at(scores);
  for (std::size_t j = Row::part_size; j < width; j += Row::part_size) {
    greatest = hn::Max(greatest, Row::part_at(scores + j));
  }
  greatest = hn::MaxOfLanes(Row::Tag(), greatest);
  greatest = hn::IfThenElseZero(greatest > hn::Set(Row::Tag(), simd::minus_infinity), greatest);
  for (std::size_t j = 0; j < width; j += Row::part_size) {
    hn::StoreU(Row::part_at(scores + j) - greatest, Row::Tag(), out + j);
  }
  return hn::GetLane(greatest);
}

HWY_FLATTEN float step(float* out, float* product, const float* in, Square matrix,
                       const float* factors, float scale) {
  float total = 0;
  for_each_tile(matrix.width, [=, &total]<std::size_t Size>(std::size_t offset) {
    using Row = Tile<Size>;
    Row row = Row::product(in, 1, matrix.size, matrix.values + offset, matrix.width);
    row.store(product + offset);
    auto sum = hn::Zero(typename Row::Tag());
    row.each([&](auto& part, std::size_t j) {
      part *= hn::Set(typename Row::Tag(), scale) * Row::part_at(factors + offset + j);
      sum += part;
    });
    row.store(out + offset);
    total += hn::ReduceSum(typename Row::Tag(), sum);
  });
  return total;
}

// It sums several rows of `out` at once, as many as the registers hold, so that each row of `right`
// is loaded once for all of them. `left` is padded with zeros, so the last rows are no special
// case.
HWY_FLATTEN void add_outer_products(float* out, Square matrix, float scale, const float* left,
                                    const float* right, std::size_t count) {
  const std::size_t width = matrix.width;
  for_each_tile(width, [=]<std::size_t Size>(std::size_t offset) {
    using Row = Tile<Size>;
    constexpr std::size_t registers = 12;
    constexpr std::size_t height =
        std::min(simd::lanes, std::bit_floor(registers * Row::part_size / Size));
    for (std::size_t first = 0; first < matrix.size; first += height) {
      Row sums[height];  // NOLINT(*-avoid-c-arrays): a template would drop the alignment.
      for (Row& sum : sums) sum.fill(0);
      for (std::size_t t = 0; t < count; ++t) {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < height; ++i) {
          sums[i].add(left[t * width + first + i], right + t * width + offset);
        }
      }
#pragma GCC unroll 8
      for (std::size_t i = 0; i < height; ++i) {
        if (first + i >= matrix.size) break;
        const std::size_t at = (first + i) * width + offset;
        sums[i].each(
            [=](auto& part, std::size_t j) { part *= Row::part_at(matrix.values + at + j); });
        sums[i].add_to(out + at, scale);
      }
    }
  });
}

}  // namespace trellis::HWY_NAMESPACE::forward_backward
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trellis::marginal_kernels {

float subtract_greatest(float* out, const float* scores, std::size_t width) {
  return TRELLIS_DISPATCH(forward_backward::subtract_greatest(out, scores, width));
}
float step(float* out, float* product, const float* in, Square matrix, const float* factors,
           float scale) {
  return TRELLIS_DISPATCH(forward_backward::step(out, product, in, matrix, factors, scale));
}
void add_outer_products(float* out, Square matrix, float scale, const float* left,
                        const float* right, std::size_t count) {
  TRELLIS_DISPATCH(forward_backward::add_outer_products(out, matrix, scale, left, right, count));
}

}  // namespace trellis::marginal_kernels
#endif
