// The inner loops of a product in integers. The tiles and panels are those of matrix.simd.cpp, but
// each lane takes a few inputs at a time. Processors differ in how they can do that, so there are
// three methods, and one kernel that takes any of them.
//
// For WebAssembly, this file is compiled a second time: wasm/relaxed/link.cpp says why.
#include <trellis/neural/kernels/integer_tiles.hpp>

#include <algorithm>
#include <cstring>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/neural/kernels/integer_tiles.simd.cpp"
#include <trellis/base/dispatch.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE::integer_tiles {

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

// x86 multiplies twice as many if they stay bytes, but their sums then have only 16 bits. So this
// is only for weights that were rounded to leave room.
struct ShortSums {
  using Level = std::uint8_t;
  static constexpr std::size_t group = 4, step = 8,
                               rows = HWY_ARCH_WASM        ? 3
                                      : has_many_registers ? 5
                                                           : 4;

  HWY_INLINE static hn::Vec<ShortTag> pairs(const Level* levels, const std::int8_t* weights) {
    const auto bytes = hn::LoadU(ByteTag(), weights);
#ifdef __wasm_relaxed_simd__
    return {wasm_i16x8_relaxed_dot_i8x16_i7x16(bytes.raw, spread(levels).raw)};
#else
    return hn::SatWidenMulPairwiseAdd(ShortTag(), spread(levels), bytes);
#endif
  }

  HWY_INLINE static Sums add(Sums sums, const Level* levels, const std::int8_t* weights) {
    const auto fours =
        pairs(levels, weights) + pairs(levels + group, weights + group * panel_outputs);
    return sums + hn::WidenMulPairwiseAdd(SumTag(), fours, hn::Set(ShortTag(), 1));
  }
};

// Newer processors have one instruction for it. Arm's wants signed levels.
struct DotProducts {
  using Level = std::conditional_t<HWY_ARCH_X86, std::uint8_t, std::int8_t>;
  static constexpr std::size_t group = 4, step = 4, rows = HWY_ARCH_X86 ? 6 : 5;

  HWY_INLINE static Sums add(Sums sums, const Level* levels, const std::int8_t* weights) {
    const auto bytes = hn::LoadU(ByteTag(), weights);
    // Highway would choose it at run time only along with extensions that most laptops lack.
#if HWY_TARGET == HWY_AVX3
    asm("vpdpbusd %2, %1, %0" : "+v"(sums.raw) : "v"(spread(levels).raw), "v"(bytes.raw));
#elif HWY_TARGET == HWY_AVX2
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums.raw) : "x"(spread(levels).raw), "x"(bytes.raw));
#elif HWY_ARCH_ARM_A64 && !defined(__ARM_FEATURE_DOTPROD)
    asm(".arch armv8.2-a+dotprod\n sdot %0.4s, %1.16b, %2.16b"
        : "+w"(sums.raw)
        : "w"(spread(levels).raw), "w"(bytes.raw));
#elif defined(__wasm_relaxed_simd__)
    sums.raw = wasm_i32x4_relaxed_dot_i8x16_i7x16_add(bytes.raw, spread(levels).raw, sums.raw);
#else
    sums = hn::SumOfMulQuadAccumulate(SumTag(), spread(levels), bytes, sums);
#endif
    return sums;
  }
};

// Meanwhile it fetches as many bytes from `ahead` as one vector of the panel has. Inlined, it would
// run out of registers.
template <typename Method, std::size_t Rows>
HWY_NOINLINE HWY_FLATTEN void sum_tile(std::int32_t* sums, const typename Method::Level* levels,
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
      // Or GCC keeps two copies of each, and runs out of registers.
      asm("" : "+v"(tile[index].raw));
#endif
    }
    levels += Method::step;
    panel += Method::step * panel_outputs;
    ahead += Method::step * vector_size;
  } while (levels != end);
#pragma GCC unroll 32
  for (std::size_t index = 0; index < Rows * panel_sums; ++index) {
    hn::StoreU(tile[index], SumTag(),
               sums + index / panel_sums * IntegerTiles::band + index % panel_sums * vector_size);
  }
}

// Calls the tile that has this many rows.
template <typename Method, std::size_t Rows = Method::rows>
HWY_INLINE void sum_rows(std::size_t rows, auto... arguments) {
  if constexpr (Rows > 1) {
    if (rows < Rows) return sum_rows<Method, Rows - 1>(rows, arguments...);
  }
  sum_tile<Method, Rows>(arguments...);
}

template <typename Method>
HWY_INLINE void sum_panel(std::int32_t* sums, const void* levels, std::size_t rows,
                          std::size_t depth, const std::int8_t* panel, bool has_next) {
  for (std::size_t tile = 0, first = 0; first < rows; ++tile) {
    // The last two tiles share their rows evenly, since a tile of one row is slow.
    const std::size_t left = rows - first;
    const std::size_t count = left <= Method::rows ? left : std::min(Method::rows, left / 2);
    // Large weights come from main memory for each sentence, so the first tiles fetch the next
    // panel.
    const std::size_t ahead =
        has_next && tile < panel_sums ? (panel_outputs + tile * vector_size) * depth : 0;
    sum_rows<Method>(count, sums + first * IntegerTiles::band,
                     static_cast<const typename Method::Level*>(levels) + first * depth, depth,
                     panel, panel + ahead);
    first += count;
  }
}

template <typename Method>
void sum_band(std::int32_t* sums, const void* levels, std::size_t rows, std::size_t depth,
              const std::int8_t* panels, std::size_t left) {
  for (std::size_t first = 0; first < std::min(IntegerTiles::band, left); first += panel_outputs) {
    sum_panel<Method>(sums + first, levels, rows, depth, panels + first * depth,
                      first + panel_outputs < left);
  }
}

template <typename Method>
IntegerTiles tiles_of() {
  using enum IntegerTiles::Level;
  using Level = typename Method::Level;
  const auto level = sizeof(Level) == 2 ? int16 : std::is_signed_v<Level> ? int8 : uint8;
  return {panel_outputs, Method::group, level, sum_band<Method>};
}

IntegerTiles fastest([[maybe_unused]] bool has_small_sums) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  const InstructionSet set = instruction_set();
  if (set == InstructionSet::avx_vnni || set == InstructionSet::avx512_vnni) {
    return tiles_of<DotProducts>();
  }
  return has_small_sums ? tiles_of<ShortSums>() : tiles_of<WidenedPairs>();
#elif HWY_ARCH_ARM_A64
  const bool has_dot_products = instruction_set() == InstructionSet::neon_dot;
  return has_dot_products ? tiles_of<DotProducts>() : tiles_of<WidenedPairs>();
#else
  return tiles_of<WidenedPairs>();
#endif
}

#ifdef __wasm_relaxed_simd__
[[clang::export_name("shortSums")]] void short_sums(std::int32_t* sums, const void* levels,
                                                    std::size_t rows, std::size_t depth,
                                                    const std::int8_t* panels, std::size_t left) {
  sum_band<ShortSums>(sums, levels, rows, depth, panels, left);
}
[[clang::export_name("dotProducts")]] void dot_products(std::int32_t* sums, const void* levels,
                                                        std::size_t rows, std::size_t depth,
                                                        const std::int8_t* panels,
                                                        std::size_t left) {
  sum_band<DotProducts>(sums, levels, rows, depth, panels, left);
}
#endif

}  // namespace trellis::HWY_NAMESPACE::integer_tiles
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
trellis::IntegerTiles trellis::IntegerTiles::fastest(bool has_small_sums) {
  const IntegerTiles own = TRELLIS_DISPATCH(integer_tiles::fastest(has_small_sums));
  return improve == nullptr ? own : improve(own, has_small_sums);
}
#endif
