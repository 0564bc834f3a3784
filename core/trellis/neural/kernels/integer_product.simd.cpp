// Dynamic quantisation. The weights are already w = scale * integer. Each row of the input is now
// rounded to 256 levels, x = least + gap * level, so that
//
//     sum of x w  =  gap * scale * (sum of level * integer)  +  least * (sum of w)
//
// The first sum is exact in integers, so it is the same on every processor. It is made in
// integer_tiles.simd.cpp.
#include <trellis/neural/kernels/integer_product.hpp>

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/neural/kernels/integer_product.simd.cpp"
#include <trellis/base/dispatch.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE::integer_product {

using IntegerTag = hn::ScalableTag<std::int32_t>;
using Integers = hn::Vec<IntegerTag>;

// So many rows of levels, and of results, stay in the cache while every panel passes them.
constexpr std::size_t block_rows = 60;

struct LevelScale {
  float least;
  float gap;
};

// It stores each level less `offset`, and may write up to a vector's worth past the last.
template <typename Level>
HWY_FLATTEN LevelScale round_to_levels(Level* levels, int offset, const float* values,
                                       std::size_t count) {
  Vector low = all(values[0]);
  Vector high = low;
  for_each_vector(count, [&](auto at) {
    const Vector x = at.within(at(values), values[0]);
    low = hn::Min(low, x);
    high = hn::Max(high, x);
  });
  const float least = hn::ReduceMin(FloatTag(), low);
  const float gap = std::max((hn::ReduceMax(FloatTag(), high) - least) / 255, 1e-30F);
  const float per_gap = 1 / gap;
  // Adding 2^23 leaves the nearest integer in the low bits. Unlike a cast, it is safe on a NaN.
  // In the lowest byte, to add 128 is to take it away.
  const float shift = 0x1p23F + static_cast<float>(offset);
  for_each_vector(count, [&](auto at) {
    const hn::Rebind<Level, FloatTag> narrow;
    const Integers bits = hn::BitCast(IntegerTag(), (at(values) - least) * per_gap + shift);
    hn::StoreU(hn::DemoteTo(narrow, bits & hn::Set(IntegerTag(), 255)), narrow, levels + at.first);
  });
  return {least, gap};
}

// The formula at the head of this file, for a band whose outputs begin at `first`.
HWY_FLATTEN void store_as_floats(Matrix out, const std::int32_t* sums, const LevelScale* rows,
                                 const IntegerPanels& weights, const float* bias,
                                 std::size_t first) {
  const float* scales = &weights.scales[first];
  const float* weight_sums = &weights.weight_sums[first];
  const std::int32_t* shortfalls = &weights.shortfalls[first];
  const std::size_t count = std::min(IntegerTiles::band, out.columns - first);
  for (std::size_t i = 0; i < out.rows; ++i, sums += IntegerTiles::band) {
    const Vector gap = all(rows[i].gap);
    const Vector least = all(rows[i].least);
    float* row = out.row(i) + first;
    for_each_vector(count, [&](auto at) {
      const Integers exact =
          hn::LoadU(IntegerTag(), sums + at.first) + hn::LoadU(IntegerTag(), shortfalls + at.first);
      const Vector product =
          gap * at(scales) * hn::ConvertTo(FloatTag(), exact) + least * at(weight_sums);
      at.store(row, at(bias + first) + product);
    });
  }
}

void multiply_block(Matrix out, ConstMatrix in, const IntegerPanels& weights, const float* bias) {
  const IntegerTiles& tiles = weights.tiles;
  const std::size_t depth = weights.depth;
  const int offset = tiles.level_offset();
  thread_local AlignedVector<std::int16_t> scratch;
  scratch.resize(std::max(scratch.size(), in.rows * depth + vector_size));
  std::int16_t* shorts = scratch.data();
  auto* bytes = reinterpret_cast<std::uint8_t*>(shorts);
  std::array<LevelScale, block_rows> scales;
  for (std::size_t row = 0; row < in.rows; ++row) {
    scales[row] = tiles.level == IntegerTiles::Level::int16
                      ? round_to_levels(shorts + row * depth, offset, in.row(row), in.columns)
                      : round_to_levels(bytes + row * depth, offset, in.row(row), in.columns);
  }

  alignas(64) std::array<std::int32_t, block_rows * IntegerTiles::band> sums;
  for (std::size_t first = 0; first < out.columns; first += IntegerTiles::band) {
    tiles.sum(sums.data(), shorts, in.rows, depth, &weights.integers[first * depth],
              out.columns - first);
    store_as_floats(out, sums.data(), scales.data(), weights, bias, first);
  }
}

void multiply_all(Matrix out, ConstMatrix in, const IntegerPanels& weights, const float* bias) {
  for (std::size_t first = 0; first < in.rows; first += block_rows) {
    const std::size_t count = std::min(block_rows, in.rows - first);
    multiply_block(out.some_rows(first, count), in.some_rows(first, count), weights, bias);
  }
}

}  // namespace trellis::HWY_NAMESPACE::integer_product
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
void trellis::multiply_in_integers(Matrix out, ConstMatrix in, const IntegerPanels& weights,
                                   const float* bias) {
  TRELLIS_DISPATCH(integer_product::multiply_all(out, in, weights, bias));
}
#endif
