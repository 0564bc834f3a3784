#pragma once

#include <trellis/base/simd.hpp>

#include <cstddef>
#include <cstdint>

/// The decoders' vector kernels, which search a row of labels. A row has `count` floats, and is
/// padded with minus infinity as a lattice's rows are.
namespace trellis::simd {

struct Greatest {
  int place = 0;  ///< The first, on a tie.
  bool is_tied = false;
};

/// Where a[j] + b[j] is greatest.
Greatest greatest_sum(const float* a, const float* b, std::size_t count);
inline Greatest greatest(const float* row, std::size_t count) {
  return greatest_sum(row, row, count);
}

/// The place whose sum is above every other by more than `lead` and any rounding; or else -1.
int clear_leader(const float* a, const float* b, std::size_t count, float lead);

/// How many entries past the end of its list list_sums_from() may overwrite.
inline constexpr std::size_t list_overrun = 4;
/// Lists each j at which a[j] + b[j] is not below `bar`. Returns the list's end.
std::uint32_t* list_sums_from(float bar, const float* a, const float* b, std::size_t count,
                              std::uint32_t* list);

/// Whether any float is minus infinity, padding aside, in a run of rows.
bool forbids_any(const float* row, std::size_t count, std::size_t rows = 1);
bool are_equal(const float* a, const float* b, std::size_t width);

}  // namespace trellis::simd
