// Dynamic quantisation. The weights are already w = scale * integer. Each row of the input is now
// rounded to 256 levels, x = least + gap * level, so that
//
//     sum of x w  =  gap * scale * (sum of level * integer)  +  least * (sum of w)
//
// The first sum is exact in integers, so it is the same on every processor. The tiles and panels
// are those of matrix.cpp, but each lane takes four inputs at a time, which is one instruction on
// processors with VNNI and a few on the others. Eigen has no such operation.
#include <trellis/neural/kernels/quantized_matrix.hpp>

#include <trellis/base/eigen.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>
#include <numeric>
#include <utility>

namespace trellis {
namespace {

// add_dots() gives each lane of `sums` the dot product of its four unsigned bytes in `levels` and
// its four signed bytes in `integers`.
// NOLINTBEGIN(portability-simd-intrinsics)
#if defined(__AVX512VNNI__)

using Quads = std::int32_t __attribute__((vector_size(64)));
constexpr std::size_t panel_quads = 4;
constexpr std::size_t integer_tile_rows = 6;

Quads add_dots(Quads sums, Quads levels, Quads integers) {
  return Quads(_mm512_dpbusd_epi32(__m512i(sums), __m512i(levels), __m512i(integers)));
}

#else

#if defined(__AVX2__)
using Quads = std::int32_t __attribute__((vector_size(32)));
#else
using Quads = std::int32_t __attribute__((vector_size(16)));
#endif
using SignedPairs = std::int16_t __attribute__((vector_size(sizeof(Quads))));
using UnsignedPairs = std::uint16_t __attribute__((vector_size(sizeof(Quads))));
constexpr std::size_t panel_quads = 4;
constexpr std::size_t integer_tile_rows = 2;

Quads pair_dots(UnsignedPairs a, SignedPairs b) {
#if defined(__AVX2__)
  return Quads(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__SSE2__)  // And WASM, where it is i32x4.dot_i16x8_s.
  return Quads(_mm_madd_epi16(__m128i(a), __m128i(b)));
#else
  return Quads{a[0] * b[0], a[2] * b[2], a[4] * b[4], a[6] * b[6]} +
         Quads{a[1] * b[1], a[3] * b[3], a[5] * b[5], a[7] * b[7]};
#endif
}

Quads add_dots(Quads sums, Quads levels, Quads integers) {
  return sums +
         pair_dots(UnsignedPairs(levels) & 0xff, SignedPairs(UnsignedPairs(integers) << 8) >> 8) +
         pair_dots(UnsignedPairs(levels) >> 8, SignedPairs(integers) >> 8);
}

#endif
// NOLINTEND(portability-simd-intrinsics)

constexpr std::size_t quad_bytes = sizeof(std::int32_t);
constexpr std::size_t quad_lanes = sizeof(Quads) / quad_bytes;
constexpr std::size_t panel_outputs = panel_quads * quad_lanes;

struct LevelScale {
  float least = 0;
  float gap = 0;
};

LevelScale round_to_levels(std::uint8_t* levels, const float* values, std::size_t count) {
  const Eigen::Map<const Eigen::ArrayXf> row(values, static_cast<Eigen::Index>(count));
  const float least = row.minCoeff();
  const float gap = std::max((row.maxCoeff() - least) / 255, 1e-30F);
  const float per_gap = 1 / gap;
  // Adding 2^23 leaves the nearest integer in the low bits. Unlike a cast, it is safe on a NaN.
  for (std::size_t index = 0; index < count; ++index) {
    levels[index] = static_cast<std::uint8_t>(
        std::bit_cast<std::uint32_t>((values[index] - least) * per_gap + 0x1p23F));
  }
  return {least, gap};
}

// sums = levels[Rows][depth] panel, in rows that lie `stride` apart. Meanwhile it fetches as many
// bytes from `ahead` as one vector of the panel has.
template <std::size_t Rows>
void sum_integer_tile(std::int32_t* sums, std::size_t stride, const std::uint8_t* levels,
                      std::size_t depth, const std::int8_t* panel, const std::int8_t* ahead) {
  Quads tile[Rows * panel_quads] = {};  // NOLINT(*-avoid-c-arrays): as in matrix.cpp.
  for (std::size_t k = 0; k < depth; k += quad_bytes) {
    __builtin_prefetch(ahead + k * quad_lanes, 0, 2);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Rows; ++i) {
      std::int32_t quad = 0;
      std::memcpy(&quad, levels + i * depth + k, quad_bytes);
#pragma GCC unroll 4
      for (std::size_t j = 0; j < panel_quads; ++j) {
        Quads integers;
        std::memcpy(&integers, panel + k * panel_outputs + j * sizeof integers, sizeof integers);
        tile[i * panel_quads + j] = add_dots(tile[i * panel_quads + j], Quads{} + quad, integers);
      }
    }
  }
#pragma GCC unroll 32
  for (std::size_t index = 0; index < Rows * panel_quads; ++index) {
    const Quads sum = tile[index];
    std::memcpy(sums + index / panel_quads * stride + index % panel_quads * quad_lanes, &sum,
                sizeof sum);
  }
}

constexpr auto integer_tile_kernels = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array{sum_integer_tile<Index + 1>...};
}(std::make_index_sequence<integer_tile_rows>());

}  // namespace

QuantizedMatrix::QuantizedMatrix(const Block& weights)
    : depth_((weights.shape.columns + quad_bytes - 1) / quad_bytes * quad_bytes),
      panels_((weights.shape.rows + panel_outputs - 1) / panel_outputs * panel_outputs * depth_) {
  assert(weights.shape.columns <= most_inputs);
  for (std::size_t output = 0; output < weights.shape.rows; ++output) {
    const std::int8_t* integers = &weights.integers[output * weights.stride()];
    for (std::size_t input = 0; input < depth_; input += quad_bytes) {
      std::memcpy(&panels_[place_of(output, input)], integers + input, quad_bytes);
    }
    scales_.push_back(weights.scales[weights.scales.size() == 1 ? 0 : output]);
    sums_.push_back(scales_.back() *
                    static_cast<float>(std::accumulate(integers, integers + depth_, 0)));
  }
}

// Of the group of four that begins at `input`.
std::size_t QuantizedMatrix::place_of(std::size_t output, std::size_t input) const {
  return (output / panel_outputs * depth_ + input) * panel_outputs +
         output % panel_outputs * quad_bytes;
}

void QuantizedMatrix::unpack(Block& weights) const {
  weights.scales = scales_;
  weights.integers.assign(weights.shape.rows * weights.stride(), 0);
  for (std::size_t output = 0; output < weights.shape.rows; ++output) {
    for (std::size_t input = 0; input < depth_; input += quad_bytes) {
      std::memcpy(&weights.integers[output * weights.stride() + input],
                  &panels_[place_of(output, input)], quad_bytes);
    }
  }
}

void QuantizedMatrix::sum_panel(MatrixView<std::int32_t> sums, const std::uint8_t* levels,
                                std::size_t output) const {
  const std::int8_t* panel = &panels_[output * depth_];
  const bool has_next = output + panel_outputs < scales_.size();
  const std::size_t tiles = (sums.rows + integer_tile_rows - 1) / integer_tile_rows;
  for (std::size_t tile = 0, first = 0; tile < tiles; ++tile) {
    const std::size_t end = tile + 1 == tiles ? sums.rows : sums.rows * (tile + 1) / tiles;
    const std::size_t ahead =
        has_next && tile < panel_quads ? (panel_outputs + tile * quad_lanes) * depth_ : 0;
    integer_tile_kernels[end - first - 1](sums.row(first), sums.stride, levels + first * depth_,
                                          depth_, panel, panel + ahead);
    first = end;
  }
}

void QuantizedMatrix::add_product(Matrix out, ConstMatrix in) const {
  assert(out.rows == in.rows && out.columns == scales_.size() && in.columns <= depth_);
  thread_local AlignedVector<std::uint8_t> levels;
  thread_local std::vector<LevelScale> scales;
  levels.resize(std::max(levels.size(), in.rows * depth_));
  scales.clear();
  for (std::size_t row = 0; row < in.rows; ++row) {
    scales.push_back(round_to_levels(&levels[row * depth_], in.row(row), in.columns));
  }

  // The sums of a band of panels are turned to floats together, in one long vector loop.
  constexpr std::size_t band_outputs = 256;
  thread_local AlignedVector<std::int32_t> sums;
  sums.resize(std::max(sums.size(), in.rows * band_outputs));
  for (std::size_t first = 0; first < out.columns; first += band_outputs) {
    const std::size_t count = std::min(band_outputs, out.columns - first);
    for (std::size_t output = 0; output < count; output += panel_outputs) {
      sum_panel({&sums[output], in.rows, panel_outputs, band_outputs}, levels.data(),
                first + output);
    }
    using Line = Eigen::Map<const Eigen::ArrayXf>;
    const auto size = static_cast<Eigen::Index>(count);
    for (std::size_t row = 0; row < in.rows; ++row) {
      const Eigen::Map<const Eigen::ArrayXi> whole(&sums[row * band_outputs], size);
      Eigen::Map<Eigen::ArrayXf>(out.row(row) + first, size) +=
          scales[row].gap * Line(&scales_[first], size) * whole.cast<float>() +
          scales[row].least * Line(&sums_[first], size);
    }
  }
}

}  // namespace trellis
