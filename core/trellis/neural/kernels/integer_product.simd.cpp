// Dynamic quantisation. The weights are already w = scale * integer. Each row of the input is now
// rounded to 256 levels, x = least + gap * level, so that
//
//     sum of x w  =  gap * scale * (sum of level * integer)  +  least * (sum of w)
//
// The first sum is exact in integers, so it is the same on every processor. The tiles and panels
// are those of matrix.simd.cpp, but each lane takes a few inputs at a time. Processors differ in
// how they can do that, so there are three methods, and one kernel that takes any of them.
#include <trellis/neural/kernels/integer_product.hpp>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/neural/kernels/integer_product.simd.cpp"
#include <trellis/base/dispatch.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

using SumTag = hn::ScalableTag<std::int32_t>;
using Sums = hn::Vec<SumTag>;
using ShortTag = hn::ScalableTag<std::int16_t>;
using ByteTag = hn::ScalableTag<std::int8_t>;

constexpr std::size_t panel_sums = has_many_registers ? 4 : 2;
constexpr std::size_t panel_outputs = panel_sums * vector_size;

// The first four bytes of `levels`, in every lane.
template <typename Level>
HWY_INLINE auto spread(const Level* levels) {
  std::int32_t bytes = 0;
  std::memcpy(&bytes, levels, sizeof bytes);
  return hn::BitCast(hn::ScalableTag<Level>(), hn::Set(SumTag(), bytes));
}

// A method's add() gives each lane of `sums` the dot product of `step` levels and weights.

// Any processor can widen both to 16 bits, and sum their products in pairs.
struct WidenedPairs {
  using Level = std::int16_t;
  static constexpr std::size_t group = 2, step = 2, rows = HWY_ARCH_WASM ? 4 : 5;

  HWY_INLINE static Sums add(Sums sums, const Level* levels, const std::int8_t* weights) {
    const auto bytes = hn::LoadU(hn::Rebind<std::int8_t, ShortTag>(), weights);
    return sums +
           hn::WidenMulPairwiseAdd(SumTag(), spread(levels), hn::PromoteTo(ShortTag(), bytes));
  }
};

// AVX2 multiplies twice as many if they stay bytes, but their sums then have only 16 bits. So this
// is only for weights that were rounded to leave room.
struct ShortSums {
  using Level = std::uint8_t;
  static constexpr std::size_t group = 4, step = 8, rows = has_many_registers ? 5 : 4;

  HWY_INLINE static Sums add(Sums sums, const Level* levels, const std::int8_t* weights) {
    const auto pairs = [=](std::size_t k) {
      return hn::SatWidenMulPairwiseAdd(ShortTag(), spread(levels + k),
                                        hn::LoadU(ByteTag(), weights + k * panel_outputs));
    };
    return sums +
           hn::WidenMulPairwiseAdd(SumTag(), pairs(0) + pairs(group), hn::Set(ShortTag(), 1));
  }
};

// Newer processors have one instruction for it. Arm's wants signed levels.
struct DotProducts {
  using Level = std::conditional_t<HWY_ARCH_X86, std::uint8_t, std::int8_t>;
  static constexpr std::size_t group = 4, step = 4, rows = HWY_ARCH_X86 ? 6 : 5;

  HWY_INLINE static Sums add(Sums sums, const Level* levels, const std::int8_t* weights) {
    const auto bytes = hn::LoadU(ByteTag(), weights);
    // Highway offers VNNI only together with extensions that most laptops lack.
#if HWY_TARGET == HWY_AVX3
    asm("vpdpbusd %2, %1, %0" : "+v"(sums.raw) : "v"(spread(levels).raw), "v"(bytes.raw));
#elif HWY_TARGET == HWY_AVX2
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums.raw) : "x"(spread(levels).raw), "x"(bytes.raw));
#else
    sums = hn::SumOfMulQuadAccumulate(SumTag(), spread(levels), bytes, sums);
#endif
    return sums;
  }
};

// What is taken from each level, so that it fits its type.
template <typename Level>
constexpr int level_offset = std::is_same_v<Level, std::int8_t> ? 128 : 0;

struct LevelScale {
  float least;
  float gap;
};

// It may write up to a vector's worth of levels past the last.
template <typename Level>
HWY_FLATTEN LevelScale round_to_levels(Level* levels, const float* values, std::size_t count) {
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
  for_each_vector(count, [&](auto at) {
    // Adding 2^23 leaves the nearest integer in the low bits. Unlike a cast, it is safe on a NaN.
    const Sums bits = hn::BitCast(SumTag(), (at(values) - least) * per_gap + 0x1p23F);
    const Sums level = (bits & hn::Set(SumTag(), 255)) - hn::Set(SumTag(), level_offset<Level>);
    const hn::Rebind<Level, SumTag> narrow;
    hn::StoreU(hn::DemoteTo(narrow, level), narrow, levels + at.first);
  });
  return {least, gap};
}

// sums[Rows][panel_outputs] = levels[Rows][depth] panel. Meanwhile it fetches as many bytes from
// `ahead` as one vector of the panel has.
template <typename Method, std::size_t Rows>
HWY_FLATTEN void sum_integer_tile(std::int32_t* sums, const typename Method::Level* levels,
                                  std::size_t depth, const std::int8_t* panel,
                                  const std::int8_t* ahead) {
  Sums tile[Rows * panel_sums];  // NOLINT(*-avoid-c-arrays): as in matrix.simd.cpp.
#pragma GCC unroll 32
  for (Sums& sum : tile) sum = hn::Zero(SumTag());
  const auto* end = levels + depth;
  do {
    __builtin_prefetch(ahead, 0, 2);
#pragma GCC unroll 32
    for (std::size_t index = 0; index < Rows * panel_sums; ++index) {
      tile[index] = Method::add(tile[index], levels + index / panel_sums * depth,
                                panel + index % panel_sums * vector_size * Method::group);
#if HWY_ARCH_X86 && HWY_COMPILER_GCC_ACTUAL
      asm(""
          : "+v"(tile[index].raw));  // Or GCC keeps two copies of each, and runs out of registers.
#endif
    }
    levels += Method::step;
    panel += Method::step * panel_outputs;
    ahead += Method::step * vector_size;
  } while (levels != end);
#pragma GCC unroll 32
  for (std::size_t index = 0; index < Rows * panel_sums; ++index) {
    hn::StoreU(tile[index], SumTag(), sums + index * vector_size);
  }
}

template <typename Method, std::size_t... Index>
constexpr auto list_integer_tiles(std::index_sequence<Index...> /*rows*/) {
  return std::array{sum_integer_tile<Method, Index + 1>...};
}

// The formula at the head of this file, for a tile whose outputs begin at `first`.
template <int Offset>
HWY_FLATTEN void store_as_floats(Matrix out, const std::int32_t* sums, const LevelScale* rows,
                                 const IntegerPanels& weights, const float* bias,
                                 std::size_t first) {
  for_each_vector(out.columns, [&](auto at) {
    const Vector scale = hn::LoadU(FloatTag(), &weights.scales[first + at.first]);
    const Sums integers = hn::LoadU(SumTag(), &weights.sums[first + at.first]);
    const Vector sum_of_w = scale * hn::ConvertTo(FloatTag(), integers);
    const Sums offset = hn::Set(SumTag(), Offset) * integers;
    const Vector start = at(bias + first);
    for (std::size_t i = 0; i < out.rows; ++i) {
      const Sums exact = hn::LoadU(SumTag(), sums + i * panel_outputs + at.first) + offset;
      const Vector product =
          rows[i].gap * scale * hn::ConvertTo(FloatTag(), exact) + rows[i].least * sum_of_w;
      at.store(out.row(i), start + product);
    }
  });
}

// So many rows of levels, and of results, stay in the cache while every panel passes them.
template <typename Method>
constexpr std::size_t block_rows = 12 * Method::rows;

template <typename Method>
void apply_to_block(Matrix out, ConstMatrix in, const IntegerPanels& weights, const float* bias) {
  using Level = typename Method::Level;
  const std::size_t depth = weights.depth;
  thread_local AlignedVector<Level> scratch;
  scratch.resize(std::max(scratch.size(), in.rows * depth + vector_size));
  Level* levels = scratch.data();
  std::array<LevelScale, block_rows<Method>> scales;
  for (std::size_t row = 0; row < in.rows; ++row) {
    scales[row] = round_to_levels(&levels[row * depth], in.row(row), in.columns);
  }

  static constexpr auto kernels =
      list_integer_tiles<Method>(std::make_index_sequence<Method::rows>());
  const std::size_t tiles = (in.rows + Method::rows - 1) / Method::rows;
  alignas(64) std::array<std::int32_t, Method::rows * panel_outputs> sums;
  for (std::size_t output = 0; output < out.columns; output += panel_outputs) {
    const Matrix band = out.some_columns(output, std::min(panel_outputs, out.columns - output));
    const std::int8_t* panel = &weights.integers[output * depth];
    // Large weights come from main memory for each sentence, so the first tiles fetch the next
    // panel.
    const bool has_next = output + panel_outputs < out.columns;
    for (std::size_t tile = 0, first = 0; tile < tiles; ++tile) {
      // The last two tiles share their rows evenly, since a tile of one row is slow.
      const std::size_t left = in.rows - first;
      const std::size_t count = tile + 2 == tiles ? left / 2 : std::min(Method::rows, left);
      const std::size_t ahead =
          has_next && tile < panel_sums ? (panel_outputs + tile * vector_size) * depth : 0;
      kernels[count - 1](sums.data(), &levels[first * depth], depth, panel, panel + ahead);
      store_as_floats<level_offset<Level>>(band.some_rows(first, count), sums.data(),
                                           &scales[first], weights, bias, output);
      first += count;
    }
  }
}

template <typename Method>
void apply_integers(Matrix out, ConstMatrix in, const IntegerPanels& weights, const float* bias) {
  for (std::size_t first = 0; first < in.rows; first += block_rows<Method>) {
    const std::size_t count = std::min(block_rows<Method>, in.rows - first);
    apply_to_block<Method>(out.some_rows(first, count), in.some_rows(first, count), weights, bias);
  }
}

template <typename Method>
IntegerPanels::Layout layout_of() {
  return {panel_outputs, Method::group, apply_integers<Method>};
}

IntegerPanels::Layout integer_layout([[maybe_unused]] bool has_small_sums) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  const InstructionSet set = instruction_set();
  if (set == InstructionSet::avx_vnni || set == InstructionSet::avx512_vnni) {
    return layout_of<DotProducts>();
  }
  return has_small_sums ? layout_of<ShortSums>() : layout_of<WidenedPairs>();
#elif defined(__ARM_FEATURE_DOTPROD)
  return layout_of<DotProducts>();
#else
  return layout_of<WidenedPairs>();
#endif
}

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
trellis::IntegerPanels::Layout trellis::IntegerPanels::layout_for(bool has_small_sums) {
  return TRELLIS_DISPATCH(integer_layout(has_small_sums));
}
#endif
