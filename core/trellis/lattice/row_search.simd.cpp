// No processor can guess which label will win, so a search must not branch on each one. These
// compare a vector of labels at a time, and gather the answers as the bits of one integer.
#include <trellis/lattice/row_search.hpp>

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/lattice/row_search.simd.cpp"
#include <trellis/base/dispatch.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE::row_search {

// No wider than a row's padding, so that a row is always whole vectors.
constexpr hn::CappedTag<float, simd::lanes> tag;
constexpr std::size_t step = hn::MaxLanes(tag);
constexpr std::size_t word_bits = 64;

// A bit for each of the first 64 places of a row, set if test(place) picks it in its vector.
HWY_INLINE std::uint64_t bits_where(std::size_t count, const auto& test) {
  count = std::min(count, word_bits);
  std::uint64_t bits = 0;
  for (std::size_t j = 0; j < count; j += simd::lanes) {
    std::uint64_t byte = bits_of(tag, test(j));
    if constexpr (step < simd::lanes) byte |= bits_of(tag, test(j + step)) << step;
    bits |= byte << j;
  }
  return bits & (UINT64_MAX >> (word_bits - count));
}

HWY_INLINE std::uint64_t sums_from(hn::Vec<decltype(tag)> bar, const float* a, const float* b,
                                   std::size_t count) {
  return bits_where(count, [=](std::size_t j) HWY_ATTR {
    return hn::Not(hn::LoadU(tag, a + j) + hn::LoadU(tag, b + j) < bar);
  });
}

// In every lane.
HWY_INLINE auto top_sum(const float* a, const float* b, std::size_t count) {
  const auto sum_at = [=](std::size_t j) HWY_ATTR {
    const auto sum = hn::LoadU(tag, a + j) + hn::LoadU(tag, b + j);
    if constexpr (step == simd::lanes) return sum;
    return hn::Max(sum, hn::LoadU(tag, a + j + step) + hn::LoadU(tag, b + j + step));
  };
  auto top = sum_at(0);
  for (std::size_t j = simd::lanes; j < count; j += simd::lanes) top = hn::Max(top, sum_at(j));
  return hn::MaxOfLanes(tag, top);
}

// The first place whose sum is not below the bar, and whether there is another.
HWY_INLINE simd::Greatest first_from(hn::Vec<decltype(tag)> bar, const float* a, const float* b,
                                     std::size_t count) {
  std::size_t first = 0;
  std::uint64_t bits = sums_from(bar, a, b, count);
  while (bits == 0 && (first += word_bits) < count) {
    bits = sums_from(bar, a + first, b + first, count - first);
  }
  if (bits == 0) return {};
  simd::Greatest found{static_cast<int>(first) + std::countr_zero(bits), (bits & (bits - 1)) != 0};
  while ((first += word_bits) < count) {
    found.is_tied |= sums_from(bar, a + first, b + first, count - first) != 0;
  }
  return found;
}

simd::Greatest greatest_sum(const float* a, const float* b, std::size_t count) {
  return first_from(top_sum(a, b, count), a, b, count);
}

int clear_leader(const float* a, const float* b, std::size_t count, float lead) {
  const auto top = top_sum(a, b, count);
  const auto rounding = (hn::Abs(top) + hn::Set(tag, lead)) * hn::Set(tag, 0x1p-20F);
  const simd::Greatest found = first_from(top - (hn::Set(tag, lead) + rounding), a, b, count);
  return found.is_tied ? -1 : found.place;
}

std::uint32_t* list_sums_from(float bar, const float* a, const float* b, std::size_t count,
                              std::uint32_t* list) {
  for (std::size_t done = 0; done < count; done += word_bits) {
    std::uint64_t bits = sums_from(hn::Set(tag, bar), a + done, b + done, count - done);
    std::uint32_t* next = list;
    list += std::popcount(bits);
    // Most lists are short, and to write a few places too many costs less than to ask how many.
    do {
      for (std::size_t spare = 0; spare < simd::list_overrun; ++spare, bits &= bits - 1) {
        *next++ = done + std::countr_zero(bits);
      }
    } while (bits != 0);
  }
  return list;
}

bool forbids_any(const float* row, std::size_t count, std::size_t rows) {
  std::uint64_t bits = 0;
  for (std::size_t done = 0; done < count; done += word_bits) {
    bits |= bits_where(count - done, [=](std::size_t j) HWY_ATTR {
      auto least = hn::Zero(tag);
      for (std::size_t index = 0; index < rows; ++index) {
        least = hn::Min(least, hn::LoadU(tag, row + index * simd::padded(count) + done + j));
      }
      return least == hn::Set(tag, simd::minus_infinity);
    });
  }
  return bits != 0;
}

bool are_equal(const float* a, const float* b, std::size_t width) {
  auto differences = hn::Zero(tag);
  for (std::size_t j = 0; j < width; j += step) {
    differences = hn::Or(differences, hn::Xor(hn::LoadU(tag, a + j), hn::LoadU(tag, b + j)));
  }
  const hn::RebindToUnsigned<decltype(tag)> integers;
  return hn::AllTrue(integers, hn::BitCast(integers, differences) == hn::Zero(integers));
}

}  // namespace trellis::HWY_NAMESPACE::row_search
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trellis::simd {

Greatest greatest_sum(const float* a, const float* b, std::size_t count) {
  return TRELLIS_DISPATCH(row_search::greatest_sum(a, b, count));
}
int clear_leader(const float* a, const float* b, std::size_t count, float lead) {
  return TRELLIS_DISPATCH(row_search::clear_leader(a, b, count, lead));
}
std::uint32_t* list_sums_from(float bar, const float* a, const float* b, std::size_t count,
                              std::uint32_t* list) {
  return TRELLIS_DISPATCH(row_search::list_sums_from(bar, a, b, count, list));
}
bool forbids_any(const float* row, std::size_t count, std::size_t rows) {
  return TRELLIS_DISPATCH(row_search::forbids_any(row, count, rows));
}
bool are_equal(const float* a, const float* b, std::size_t width) {
  return TRELLIS_DISPATCH(row_search::are_equal(a, b, width));
}

}  // namespace trellis::simd
#endif
