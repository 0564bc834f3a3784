// Forward-backward in scaled probabilities (Rabiner 1989), whose forward and backward tables are
// his alpha and beta. With U = exp(unary) and P = exp(pair):
//
//     forward[t]  = (forward[t-1] P) * U[t] * scale[t]    scale[t] = 1 / the sum of forward[t-1]
//     backward[t] = P onward[t+1]                         or, at the last token, scale[t+1]
//     onward[t]   = backward[t] * U[t] * scale[t]
//
// Rabiner divides each row by its own sum. To do so one step later keeps the numbers as near to 1,
// and no step then waits for a division.
//
// A label's marginal is forward * backward, a pair's is forward[t-1][i] P[i][j] onward[t][j], and
// the partition function is the product of the sums. That takes L exponentials a token, where logs
// take L x L. It loses when the scores spread over more than a float's range, and the path that
// wins in the end looked hopeless on the way. Then a sum is tiny or an onward value is huge.
#include <trellis/lattice/scaled_forward_backward.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/lattice/scaled_forward_backward.simd.cpp"
#include <trellis/base/dispatch.hpp>

#include <trellis/base/tile.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE::scaled {

using Eight = Tile<simd::lanes>;

// out = product * factors * scale, where the product is `in` times the matrix, or else 1 if there
// is no `in`. Returns the sum of `out`. keep(tile, offset) sees each tile of the product.
HWY_INLINE float step(float* out, const float* in, const float* matrix, const float* factors,
                      float scale, const ScaledTables& tables, const auto& keep) {
  float total = 0;
  for_each_tile(tables.stride, [&]<std::size_t Size>(std::size_t offset) {
    using Row = Tile<Size>;
    Row row;
    if (in == nullptr) {
      row.fill(1);
    } else {
      row = Row::product(in, 1, tables.labels, matrix + offset, tables.stride);
    }
    keep(row, offset);
    row.multiply(scale, factors + offset);
    row.store(out + offset);
    total += row.sum();
  });
  return total;
}

// Puts U in `onward`, with each row divided by its greatest. Returns the log of those divisors.
HWY_INLINE double find_unary_weights(const ScaledTables& tables) {
  double shifts = 0;
  for (std::size_t token = 0; token < tables.tokens; ++token) {
    const float* unary = tables.unary[token];
    // The floor is for a token whose labels are all forbidden.
    auto greatest = hn::Set(Eight::Tag(), -1e38F);
    for (std::size_t j = 0; j < tables.stride; j += Eight::part_size) {
      greatest = hn::Max(greatest, Eight::part_at(unary + j));
    }
    greatest = hn::MaxOfLanes(Eight::Tag(), greatest);
    shifts += hn::GetLane(greatest);
    for (std::size_t j = 0; j < tables.stride; j += Eight::part_size) {
      hn::StoreU(exp_up_to_one(Eight::Tag(), Eight::part_at(unary + j) - greatest), Eight::Tag(),
                 tables.onward + token * tables.stride + j);
    }
  }
  return shifts;
}

HWY_INLINE std::optional<double> run_forward(const ScaledTables& tables) {
  constexpr float least_sum = 1e-10F;
  double log_partition = find_unary_weights(tables);
  double product = 1;  // Of the sums whose log is yet to be taken.
  tables.scales[0] = 1;
  for (std::size_t token = 0; token < tables.tokens; ++token) {
    const bool is_first = token == 0;
    const PairWeights& pair = is_first ? *tables.pairs : tables.pair(token);
    float* here = tables.forward + token * tables.stride;
    const float sum = step(here, is_first ? nullptr : here - tables.stride, pair.forward(),
                           tables.onward + token * tables.stride, tables.scales[token], tables,
                           [](auto& /*product*/, std::size_t /*offset*/) {});
    if (!(sum > least_sum)) return std::nullopt;
    tables.scales[token + 1] = 1 / sum;
    if (!is_first) log_partition += pair.shift();
    product *= sum;
    if (token % 16 == 15) log_partition += std::log(std::exchange(product, 1));
  }
  return log_partition + std::log(product);
}

HWY_INLINE bool run_backward(const ScaledTables& tables) {
  constexpr float greatest_onward = 1e20F;
  for (std::size_t token = tables.tokens; token-- > 0;) {
    const bool is_last = token + 1 == tables.tokens;
    const std::size_t row = token * tables.stride;
    const float last_scale = is_last ? tables.scales[token + 1] : 1;
    const auto keep_marginals = [&](auto backward, std::size_t offset) {
      backward.multiply(last_scale, tables.forward + row + offset);
      backward.store(tables.marginals + row + offset);
    };
    float* here = tables.onward + row;
    const float sum = step(here, is_last ? nullptr : here + tables.stride,
                           is_last ? nullptr : tables.pair(token + 1).backward(), here,
                           last_scale * tables.scales[token], tables, keep_marginals);
    if (!(sum < greatest_onward)) return false;
  }
  return true;
}

// With a Stride other than 0, the compiler knows the stride, and leaves out the loops along a row.
template <std::size_t Stride>
HWY_NOINLINE HWY_FLATTEN std::optional<double> run_both(const ScaledTables& given) {
  ScaledTables tables = given;
  if constexpr (Stride != 0) tables.stride = Stride;
  const std::optional<double> log_partition = run_forward(tables);
  return log_partition && run_backward(tables) ? log_partition : std::nullopt;
}

std::optional<double> forward_backward(const ScaledTables& tables) {
#ifndef __EMSCRIPTEN__  // A page would have to download each copy.
  if (tables.stride == 8) return run_both<8>(tables);
  if (tables.stride == 16) return run_both<16>(tables);
  if (tables.stride == 24) return run_both<24>(tables);
#endif
  return run_both<0>(tables);
}

// P factors out of the sum over the steps, which leaves a product of matrices. It takes as many
// rows at once as the registers hold. Those past the last label are padding, and are not stored.
HWY_FLATTEN void add_pairs(const ScaledTables& tables, std::size_t token, std::size_t steps,
                           float weight, float* out) {
  const std::size_t stride = tables.stride;
  const std::size_t labels = tables.labels;
  const float* pair = tables.pair(token).forward();
  const float* before = tables.forward + (token - 1) * stride;
  const float* after = tables.onward + token * stride;
  for_each_tile(stride, [=]<std::size_t Size>(std::size_t offset) {
    using Row = Tile<Size>;
    constexpr std::size_t registers = 12;
    constexpr std::size_t height =
        std::min(simd::lanes, std::bit_floor(registers * Row::part_size / Size));
    for (std::size_t first = 0; first < labels; first += height) {
      Row sums[height];  // NOLINT(*-avoid-c-arrays): a template would drop the alignment.
#pragma GCC unroll 8
      for (std::size_t i = 0; i < height; ++i) sums[i].fill(0);
      for (std::size_t row = 0; row < steps * stride; row += stride) {
#pragma GCC unroll 8
        for (std::size_t i = 0; i < height; ++i) {
          sums[i].add(before[row + first + i], after + row + offset);
        }
      }
#pragma GCC unroll 8
      for (std::size_t i = 0; i < height; ++i) {
        if (first + i >= labels) break;
        sums[i].multiply(weight, pair + (first + i) * stride + offset);
        sums[i].add_to(out + (first + i) * stride + offset, 1);
      }
    }
  });
}

}  // namespace trellis::HWY_NAMESPACE::scaled
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trellis {

std::optional<double> scaled_forward_backward(const ScaledTables& tables) {
  return TRELLIS_DISPATCH(scaled::forward_backward(tables));
}
void add_pair_marginals(const ScaledTables& tables, std::size_t token, std::size_t steps,
                        float weight, float* out) {
  TRELLIS_DISPATCH(scaled::add_pairs(tables, token, steps, weight, out));
}

}  // namespace trellis
#endif
