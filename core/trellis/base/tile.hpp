// A part of a row that stays in the registers, for kernels that fold many rows into one. Include it
// after dispatch.hpp: like that header, it is read once for each instruction set.
#include <trellis/base/simd.hpp>

#if defined(TRELLIS_TILE_TOGGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef TRELLIS_TILE_TOGGLE
#undef TRELLIS_TILE_TOGGLE
#else
#define TRELLIS_TILE_TOGGLE
#endif

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

// `Size` values of a row, held in vectors.
template <std::size_t Size, typename Value = float>
struct Tile {
  using Tag = hn::CappedTag<Value, Size % 16 == 0 ? 16 : simd::lanes>;
  using Part = hn::Vec<Tag>;
  static constexpr std::size_t part_size = hn::MaxLanes(Tag());

  Part parts[Size / part_size];  // NOLINT(*-avoid-c-arrays): a template would drop the alignment.

  // Calls work(part, the index of its first value).
  HWY_INLINE void each(const auto& work) {
#pragma GCC unroll 12
    for (std::size_t j = 0; j < Size / part_size; ++j) work(parts[j], j * part_size);
  }
  HWY_INLINE static Part part_at(const Value* row) { return hn::LoadU(Tag(), row); }
  HWY_INLINE static Part part_at(const std::int8_t* row) {
    const auto bytes = hn::LoadU(hn::Rebind<std::int8_t, Tag>(), row);
    const auto integers = hn::PromoteTo(hn::RebindToSigned<Tag>(), bytes);
    if constexpr (hwy::IsFloat<Value>()) {
      return hn::ConvertTo(Tag(), integers);
    } else {
      return integers;
    }
  }

  HWY_INLINE void fill(Value value) {
    each([=](Part& part, std::size_t /*j*/) { part = hn::Set(Tag(), value); });
  }
  HWY_INLINE void load(const Value* row) {
    each([=](Part& part, std::size_t j) { part = part_at(row + j); });
  }
  HWY_INLINE void store(Value* row) {
    each([=](Part& part, std::size_t j) { hn::StoreU(part, Tag(), row + j); });
  }
  HWY_INLINE void add(const auto* row) {
    each([=](Part& part, std::size_t j) { part += part_at(row + j); });
  }
  HWY_INLINE void add(float scale, const auto* row) {
    each([=](Part& part, std::size_t j) {
      part = hn::MulAdd(hn::Set(Tag(), scale), part_at(row + j), part);
    });
  }
  // Multiplies each value by scale * row.
  HWY_INLINE void multiply(float scale, const float* row) {
    each([=](Part& part, std::size_t j) { part *= hn::Set(Tag(), scale) * part_at(row + j); });
  }
  HWY_INLINE float sum() {
    Part total = parts[0];
    each([&](Part& part, std::size_t j) {
      if (j > 0) total += part;
    });
    return hn::ReduceSum(Tag(), total);
  }
  // Raises each value to at least shift + row.
  HWY_INLINE void raise(float shift, const float* row) {
    each([=](Part& part, std::size_t j) {
      part = hn::Max(part, hn::Set(Tag(), shift) + part_at(row + j));
    });
  }
  // row += scale * this.
  HWY_INLINE void add_to(float* row, float scale) {
    each([=](Part& part, std::size_t j) {
      hn::StoreU(hn::MulAdd(hn::Set(Tag(), scale), part, part_at(row + j)), Tag(), row + j);
    });
  }

  // The sum over i < count of in[i * step] * rows[i], whose rows are `width` apart. It keeps two
  // running sums, so that one need not wait for the other's latency.
  HWY_INLINE static Tile product(const float* in, std::size_t step, std::size_t count,
                                 const float* rows, std::size_t width) {
    Tile even;
    even.fill(0);
    Tile odd = even;
    std::size_t i = 0;
    for (; i + 1 < count; i += 2) {
      even.add(in[i * step], rows + i * width);
      odd.add(in[(i + 1) * step], rows + (i + 1) * width);
    }
    if (i < count) even.add(in[i * step], rows + i * width);
    even.each([&](Part& part, std::size_t j) { part += odd.parts[j / part_size]; });
    return even;
  }
};

// exp(x), for x up to 0. Subnormal floats are many times slower, so what would come near them is 0.
// With x = n log 2 + r, it is 2^n times the first terms of the series for exp(r).
template <typename Tag>
HWY_INLINE hn::Vec<Tag> exp_up_to_one(Tag tag, hn::Vec<Tag> x) {
  constexpr float lowest = -70;
  constexpr float rounder = 0x1.8p23F;        // To add it leaves a whole number, in the low bits.
  constexpr float log_2_high = 0.693359375F;  // So few bits that n times it is exact.
  constexpr float log_2_low = -2.12194440e-4F;
  const auto rounded = hn::MulAdd(x, hn::Set(tag, 1.44269504F), hn::Set(tag, rounder));
  const auto n = rounded - hn::Set(tag, rounder);
  const auto r =
      hn::NegMulAdd(n, hn::Set(tag, log_2_low), hn::NegMulAdd(n, hn::Set(tag, log_2_high), x));
  auto series = hn::Set(tag, 1.0F / 720);
#pragma GCC unroll 6
  for (const float factorial : {120.0F, 24.0F, 6.0F, 2.0F, 1.0F, 1.0F}) {
    series = hn::MulAdd(series, r, hn::Set(tag, 1 / factorial));
  }
  const hn::RebindToUnsigned<Tag> bits;
  const auto power = hn::BitCast(bits, series) + hn::ShiftLeft<23>(hn::BitCast(bits, rounded));
  return hn::IfThenZeroElse(x <= hn::Set(tag, lowest), hn::BitCast(tag, power));
}

// Calls work<Size>(offset) on tiles that together cover `width`.
HWY_INLINE void for_each_tile(std::size_t width, const auto& work) {
  constexpr std::size_t widest = 48;
  std::size_t offset = 0;
  for (; width - offset >= widest; offset += widest) work.template operator()<widest>(offset);
  switch (width - offset) {
    case 40:
      return work.template operator()<40>(offset);
    case 32:
      return work.template operator()<32>(offset);
    case 24:
      return work.template operator()<24>(offset);
    case 16:
      return work.template operator()<16>(offset);
    case 8:
      return work.template operator()<8>(offset);
    default:
      return;
  }
}

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
