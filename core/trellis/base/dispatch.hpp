// How a vector kernel is written once, with the library Highway, and compiled for each instruction
// set. A build for any x86-64 processor then uses AVX2 or AVX-512 where it finds them.
//
// The file's name must end in `simd.cpp`. It includes itself once for each set:
//
//     #include <trellis/base/example.hpp>
//
//     #undef HWY_TARGET_INCLUDE
//     #define HWY_TARGET_INCLUDE "trellis/base/example.simd.cpp"
//     #include <trellis/base/dispatch.hpp>  // After every other header.
//
//     HWY_BEFORE_NAMESPACE();
//     namespace trellis::HWY_NAMESPACE {
//     void halve(float* row, std::size_t count) {
//       for_each_vector(count, [=](auto at) { at.store(row, 0.5F * at(row)); });
//     }
//     }
//     HWY_AFTER_NAMESPACE();
//
//     #if HWY_ONCE
//     void trellis::halve(float* row, std::size_t count) { TRELLIS_DISPATCH(halve(row, count)); }
//     #endif
//
// A plain loop in that namespace is vectorised for each set too. This header is read once for each
// set as well, so it has no `#pragma once`. No header that users include may include it.

#ifndef TRELLIS_DISPATCH
#include <trellis/base/instruction_set.hpp>

#include <cstddef>
#include <cstdint>

#define HWY_HEADER_ONLY
#define HWY_DISABLE_PCLMUL_AES

// The linter joins all sources into one unit, where none can include itself.
#if defined(__x86_64__) && !defined(__clang_analyzer__)
#define HWY_BASELINE_TARGETS HWY_SSE2
#define HWY_ATTAINABLE_TARGETS_X86 (HWY_SSE2 | HWY_AVX2 | HWY_AVX3)
/// Evaluates a call, or a constant, in the namespace of the chosen instruction set.
#define TRELLIS_DISPATCH(...)                                                                   \
  (trellis::instruction_set() >= trellis::InstructionSet::avx512 ? trellis::N_AVX3::__VA_ARGS__ \
   : trellis::instruction_set() >= trellis::InstructionSet::avx2 ? trellis::N_AVX2::__VA_ARGS__ \
                                                                 : trellis::N_SSE2::__VA_ARGS__)
#else
#define HWY_COMPILE_ONLY_STATIC
// Tiles are arrays of vectors, so a vector's size must be known when it is compiled.
#define HWY_DISABLED_TARGETS (HWY_ALL_SVE | HWY_RVV | HWY_NEON_BF16)
#define HWY_BROKEN_EMU128 0
#define TRELLIS_DISPATCH(...) trellis::HWY_NAMESPACE::__VA_ARGS__
#endif
#endif

#include <hwy/foreach_target.h>  // Before highway.h.

#include <hwy/highway.h>

#if defined(TRELLIS_DISPATCH_TOGGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef TRELLIS_DISPATCH_TOGGLE
#undef TRELLIS_DISPATCH_TOGGLE
#else
#define TRELLIS_DISPATCH_TOGGLE
#endif

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The widest vector of floats. Highway's functions take a *tag* to say which vector they give.
using FloatTag = hn::ScalableTag<float>;
using Vector = hn::Vec<FloatTag>;
constexpr std::size_t vector_size = hn::MaxLanes(FloatTag());
/// 32, and not 16. WASM has as many as the processor under it, so it must reckon with 16.
constexpr bool has_many_registers = HWY_REGISTERS >= 32 && !HWY_ARCH_WASM;

HWY_INLINE Vector all(float value) { return hn::Set(FloatTag(), value); }

// So that a formula reads as it would for one float.
HWY_INLINE Vector operator+(float a, Vector b) { return all(a) + b; }
HWY_INLINE Vector operator+(Vector a, float b) { return a + all(b); }
HWY_INLINE Vector operator-(float a, Vector b) { return all(a) - b; }
HWY_INLINE Vector operator-(Vector a, float b) { return a - all(b); }
HWY_INLINE Vector operator*(float a, Vector b) { return all(a) * b; }
HWY_INLINE Vector operator*(Vector a, float b) { return a * all(b); }
HWY_INLINE Vector clamp(Vector x, float least, float most) {
  return hn::Min(hn::Max(x, all(least)), all(most));
}

/// A bit for each lane of a mask, from the lowest.
template <typename Tag>
HWY_INLINE std::uint64_t bits_of([[maybe_unused]] Tag tag, hn::Mask<Tag> mask) {
#if HWY_ARCH_WASM  // Highway does not use these instructions.
  static_assert(hn::MaxLanes(Tag()) == 4 || hn::MaxLanes(Tag()) == 16);
  return hn::MaxLanes(Tag()) == 4 ? wasm_i32x4_bitmask(mask.raw) : wasm_i8x16_bitmask(mask.raw);
#else
  return hn::BitsFromMask(tag, mask);
#endif
}

/// The place of one vector in a row.
struct WholeVector {
  std::size_t first;

  Vector operator()(const float* row) const { return hn::LoadU(FloatTag(), row + first); }
  void store(float* row, Vector values) const { hn::StoreU(values, FloatTag(), row + first); }
  static Vector within(Vector values, float /*outside*/) { return values; }
};

/// The same at the end of a row, where only `count` floats are left. The rest are read as 0.
struct PartVector {
  std::size_t first;
  std::size_t count;

  Vector operator()(const float* row) const { return hn::LoadN(FloatTag(), row + first, count); }
  void store(float* row, Vector values) const {
    hn::StoreN(values, FloatTag(), row + first, count);
  }
  /// `values`, with `outside` in the lanes past the end of the row.
  Vector within(Vector values, float outside) const {
    return hn::IfThenElse(hn::FirstN(FloatTag(), count), values, all(outside));
  }
};

/// Calls work(at) for the places that cover a row of `count` floats, a multiple of `Multiple`.
template <std::size_t Multiple = 1, typename Work>
HWY_INLINE void for_each_vector(std::size_t count, const Work& work) {
  std::size_t first = 0;
  for (; first + vector_size <= count; first += vector_size) work(WholeVector{first});
  if constexpr (Multiple % vector_size != 0) {
    if (first < count) work(PartVector{first, count - first});
  }
}

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
