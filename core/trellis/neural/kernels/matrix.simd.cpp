// Every product goes through one kernel, in the manner of Goto and van de Geijn (2008). The right
// side is cut into panels a few vectors wide, each stored row after row. A tile of the result, a
// few rows by one panel, stays in registers while the kernel walks down the panel:
//
//     tile[i] += a[i][k] * panel[k]      for each k in turn
//
// So each result is summed in the order of k, whichever tile or thread it falls to. A general
// library's product would lay the weights out again for every sentence.
#include <trellis/neural/kernels/matrix.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>
#include <span>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/neural/kernels/matrix.simd.cpp"
#include <trellis/base/dispatch.hpp>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

// A tile takes three quarters of the registers, of which there are 32 or 16.
constexpr std::size_t panel_vectors = has_many_registers ? 4 : 2;
constexpr std::size_t panel_width = panel_vectors * vector_size;
constexpr std::size_t tile_rows = 6;
// So much of a panel stays in the second-level cache while every tile reads it.
constexpr std::size_t panel_depth = 768;
constexpr std::size_t cache_line_floats = 16;

std::size_t panel_count(std::size_t columns) { return (columns + panel_width - 1) / panel_width; }

HWY_NOINLINE void store_sums(Matrix out, ConstMatrix sums, Into into) {
  for (std::size_t i = 0; i < sums.rows; ++i) {
    float* row = out.row(i);
    const float* sum = sums.row(i);
    for_each_vector(sums.columns, [=](auto at) {
      at.store(row, into == Into::add ? at(row) + at(sum) : at(sum));
    });
  }
}

// out = a panel, for `Rows` rows and its first `Vectors` vectors. Meanwhile it fetches a cache line
// from `ahead` for each k.
template <std::size_t Rows, std::size_t Vectors>
void multiply_tile(Matrix out, ConstMatrix a, const float* panel, Into into, const float* ahead) {
  constexpr std::size_t width = Vectors * vector_size;
  Vector tile[Rows * Vectors];  // NOLINT(*-avoid-c-arrays): a template would drop its alignment.
#pragma GCC unroll 32
  for (Vector& sum : tile) sum = all(0);
  for (std::size_t k = 0; k < a.columns; ++k) {
    __builtin_prefetch(ahead + k * cache_line_floats, 0, 2);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Rows; ++i) {
      const Vector factor = all(a.row(i)[k]);
#pragma GCC unroll 4
      for (std::size_t j = 0; j < Vectors; ++j) {
        const Vector weights = hn::Load(FloatTag(), panel + k * panel_width + j * vector_size);
        tile[i * Vectors + j] = hn::MulAdd(factor, weights, tile[i * Vectors + j]);
      }
    }
  }
  alignas(64) std::array<float, Rows * width> sums;
#pragma GCC unroll 32
  for (std::size_t index = 0; index < Rows * Vectors; ++index) {
    hn::StoreU(tile[index], FloatTag(), &sums[index * vector_size]);
  }
  store_sums(out, {sums.data(), Rows, out.columns, width}, into);
}

template <std::size_t Vectors>
constexpr std::array tile_kernels{multiply_tile<1, Vectors>, multiply_tile<2, Vectors>,
                                  multiply_tile<3, Vectors>, multiply_tile<4, Vectors>,
                                  multiply_tile<5, Vectors>, multiply_tile<tile_rows, Vectors>};

// Fills the columns of `out` that panel number `index` gives. The panel after it, if it ends before
// `end`, is fetched on the way: large weights come from main memory for each sentence.
void multiply_panel(Matrix out, ConstMatrix a, std::size_t index, const float* panel,
                    const float* end, Into into) {
  const std::size_t column = index * panel_width;
  out = out.some_columns(column, std::min(panel_width, out.columns - column));
  const auto& kernels =
      out.columns > panel_width / 2 ? tile_kernels<panel_vectors> : tile_kernels<panel_vectors / 2>;
  const std::size_t tiles = (a.rows + tile_rows - 1) / tile_rows;
  for (std::size_t k = 0; k == 0 || k < a.columns; k += panel_depth) {
    const ConstMatrix part = a.some_columns(k, std::min(panel_depth, a.columns - k));
    const float* weights = panel + k * panel_width;
    const std::size_t size = part.columns * panel_width;
    const bool has_next = static_cast<std::size_t>(end - weights) >= 2 * size;
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      const std::size_t first = a.rows * tile / tiles;
      const std::size_t count = a.rows * (tile + 1) / tiles - first;
      const std::size_t fetched = tile * part.columns * cache_line_floats;
      kernels[count - 1](out.some_rows(first, count), part.some_rows(first, count), weights,
                         k == 0 ? into : Into::add,
                         has_next && fetched < size ? weights + size + fetched : weights);
    }
  }
}

// A lone row has too few sums in one panel to hide the latency of each, so it takes several whole
// panels at once. This is every step of a recurrent layer that tags a sentence.
constexpr std::size_t row_panels = 8 / panel_vectors;

void multiply_row(float* out, ConstMatrix a, const float* panels, Into into) {
  Vector sums[row_panels * panel_vectors];  // NOLINT(*-avoid-c-arrays): as in multiply_tile.
#pragma GCC unroll 8
  for (Vector& sum : sums) sum = all(0);
  for (std::size_t k = 0; k < a.columns; ++k) {
    const Vector factor = all(a.data[k]);
#pragma GCC unroll 8
    for (std::size_t j = 0; j < row_panels * panel_vectors; ++j) {
      const float* row = panels + (j / panel_vectors * a.columns + k) * panel_width;
      sums[j] =
          hn::MulAdd(factor, hn::Load(FloatTag(), row + j % panel_vectors * vector_size), sums[j]);
    }
  }
  WholeVector at{0};
#pragma GCC unroll 8
  for (const Vector& sum : sums) {
    at.store(out, into == Into::add ? at(out) + sum : sum);
    at.first += vector_size;
  }
}

// out = in', for a square of 4 by 4. Interleaving rows twice turns them into columns.
HWY_INLINE void transpose_square(Matrix out, ConstMatrix in) {
  const hn::Full128<float> four;
  const auto row = [&](std::size_t i) { return hn::LoadU(four, in.row(i)); };
  const auto store = [&](std::size_t first, auto even, auto odd) {
    hn::StoreU(hn::InterleaveLower(four, even, odd), four, out.row(first));
    hn::StoreU(hn::InterleaveUpper(four, even, odd), four, out.row(first + 1));
  };
  store(0, hn::InterleaveLower(four, row(0), row(2)), hn::InterleaveLower(four, row(1), row(3)));
  store(2, hn::InterleaveUpper(four, row(0), row(2)), hn::InterleaveUpper(four, row(1), row(3)));
}

// out = in'.
void transpose_into(Matrix out, ConstMatrix in) {
  constexpr std::size_t side = 4;
  const std::size_t whole_rows = in.rows / side * side;
  const std::size_t whole_columns = in.columns / side * side;
  // A band of rows at a time, so that each cache line of `out` is written whole.
  for (std::size_t band = 0; band < whole_rows; band += cache_line_floats) {
    for (std::size_t j = 0; j < whole_columns; j += side) {
      for (std::size_t i = band; i < std::min(band + cache_line_floats, whole_rows); i += side) {
        transpose_square(out.some_rows(j, side).some_columns(i, side),
                         in.some_rows(i, side).some_columns(j, side));
      }
    }
  }
  for (std::size_t i = 0; i < in.rows; ++i) {
    for (std::size_t j = i < whole_rows ? whole_columns : 0; j < in.columns; ++j) {
      out.row(j)[i] = in.row(i)[j];
    }
  }
}

void pack_panel(float* panel, ConstMatrix b, std::size_t index) {
  const std::size_t first = index * panel_width;
  const std::size_t count = std::min(panel_width, b.columns - first);
  if (count < panel_width) std::fill_n(panel, b.rows * panel_width, 0.0F);
  for (std::size_t k = 0; k < b.rows; ++k) {
    std::copy_n(b.row(k) + first, count, panel + k * panel_width);
  }
}

void pack_transposed_panel(float* panel, ConstMatrix b, std::size_t index) {
  const std::size_t first = index * panel_width;
  const std::size_t count = std::min(panel_width, b.rows - first);
  if (count < panel_width) std::fill_n(panel, b.columns * panel_width, 0.0F);
  transpose_into({panel, b.columns, count, panel_width}, b.some_rows(first, count));
}

void pack_and_multiply(Matrix out, ConstMatrix a, ConstMatrix b, bool is_transposed, Into into,
                       ThreadPool* pool) {
  run_tasks(pool, panel_count(out.columns), [&](std::size_t index) {
    thread_local Floats scratch;
    const Matrix panel = matrix_in(scratch, a.columns, panel_width);
    (is_transposed ? pack_transposed_panel : pack_panel)(panel.data, b, index);
    multiply_panel(out, a, index, panel.data, panel.row(panel.rows), into);
  });
}

void multiply_packed(Matrix out, ConstMatrix a, std::span<const float> panels, Into into,
                     ThreadPool* pool) {
  const auto panel = [&](std::size_t index) {
    return panels.data() + index * a.columns * panel_width;
  };
  std::size_t done = 0;
  if (a.rows == 1 && a.columns <= panel_depth) {
    for (; (done + row_panels) * panel_width <= out.columns; done += row_panels) {
      multiply_row(out.data + done * panel_width, a, panel(done), into);
    }
  }
  run_tasks(pool, panel_count(out.columns) - done, [&](std::size_t task) {
    multiply_panel(out, a, done + task, panel(done + task), panels.data() + panels.size(), into);
  });
}

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trellis {

Block block_as_floats(Block block) {
  if (!block.is_quantized()) return block;
  std::vector<std::uint32_t> rows(block.shape.rows);
  std::iota(rows.begin(), rows.end(), 0);
  return block.select(rows);
}

void multiply(Matrix out, ConstMatrix a, ConstMatrix b, Into into, ThreadPool* pool) {
  assert(out.rows == a.rows && a.columns == b.rows && out.columns == b.columns);
  TRELLIS_DISPATCH(pack_and_multiply(out, a, b, false, into, pool));
}

void multiply_by_transpose(Matrix out, ConstMatrix a, ConstMatrix b, Into into, ThreadPool* pool) {
  assert(out.rows == a.rows && a.columns == b.columns && out.columns == b.rows);
  TRELLIS_DISPATCH(pack_and_multiply(out, a, b, true, into, pool));
}

void multiply_transpose_by(Matrix out, ConstMatrix a, ConstMatrix b, Into into, ThreadPool* pool) {
  thread_local Floats scratch;
  const Matrix transposed = matrix_in(scratch, a.columns, a.rows);
  TRELLIS_DISPATCH(transpose_into(transposed, a));
  multiply(out, transposed, b, into, pool);
}

void multiply(Matrix out, ConstMatrix a, const PackedMatrix& b, Into into, ThreadPool* pool) {
  assert(out.rows == a.rows && a.columns == b.rows_ && out.columns == b.columns_);
  TRELLIS_DISPATCH(multiply_packed(out, a, b.panels_, into, pool));
}

void PackedMatrix::resize(std::size_t rows, std::size_t columns) {
  rows_ = rows;
  columns_ = columns;
  width_ = TRELLIS_DISPATCH(panel_width);
  panels_.resize((columns + width_ - 1) / width_ * rows * width_);
}

void PackedMatrix::pack(ConstMatrix b) {
  resize(b.rows, b.columns);
  for (std::size_t index = 0; index * width_ < columns_; ++index) {
    TRELLIS_DISPATCH(pack_panel(panels_.data() + index * rows_ * width_, b, index));
  }
}

void PackedMatrix::pack_transpose(ConstMatrix b) {
  resize(b.columns, b.rows);
  for (std::size_t index = 0; index * width_ < columns_; ++index) {
    TRELLIS_DISPATCH(pack_transposed_panel(panels_.data() + index * rows_ * width_, b, index));
  }
}

float PackedMatrix::at(std::size_t row, std::size_t column) const {
  return panels_[(column / width_ * rows_ + row) * width_ + column % width_];
}

}  // namespace trellis
#endif
