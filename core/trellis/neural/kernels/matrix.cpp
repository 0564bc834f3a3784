// Every product goes through one kernel, in the manner of Goto and van de Geijn (2008). The right
// side is cut into panels a few vectors wide, each stored row after row. A tile of the result, a
// few rows by one panel, stays in registers while the kernel walks down the panel:
//
//     tile[i] += a[i][k] * panel[k]      for each k in turn
//
// So each result is summed in the order of k, whichever tile or thread it falls to. Eigen's own
// products would lay the weights out again for every sentence; its packets are used here, and map
// the kernel to AVX, NEON or WASM SIMD.
#include <trellis/neural/kernels/matrix.hpp>

#include <trellis/base/eigen.hpp>

#include <algorithm>
#include <array>
#include <cassert>
#include <numeric>
#include <vector>

namespace trellis {
namespace {

namespace packets = Eigen::internal;
using Packet = packets::packet_traits<float>::type;
constexpr std::size_t packet_size = packets::packet_traits<float>::size;
// GCC warns of any template on a vector type, Eigen's own included.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-attributes"
using PacketSquare = packets::PacketBlock<Packet>;
#pragma GCC diagnostic pop

// A tile takes three quarters of the registers, of which there are 32 or 16.
constexpr std::size_t panel_packets = packet_size == 16 ? 4 : 2;
constexpr std::size_t panel_width = panel_packets * packet_size;
constexpr std::size_t tile_rows = 6;
// So much of a panel stays in the second-level cache while every tile reads it.
constexpr std::size_t panel_depth = 768;
constexpr std::size_t cache_line_floats = 16;

std::size_t panel_count(std::size_t columns) { return (columns + panel_width - 1) / panel_width; }

// out = a panel, for `Rows` rows and its first `Packets` packets. Meanwhile it fetches a cache line
// from `ahead` for each k.
template <std::size_t Rows, std::size_t Packets>
void multiply_tile(Matrix out, ConstMatrix a, const float* panel, Into into, const float* ahead) {
  constexpr std::size_t width = Packets * packet_size;
  Packet tile[Rows][Packets];  // NOLINT(*-avoid-c-arrays): a template would drop its alignment.
  for (auto& row : tile) {
    for (Packet& sum : row) sum = packets::pset1<Packet>(0);
  }
  for (std::size_t k = 0; k < a.columns; ++k) {
    __builtin_prefetch(ahead + k * cache_line_floats, 0, 2);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Rows; ++i) {
      const Packet factor = packets::pset1<Packet>(a.row(i)[k]);
#pragma GCC unroll 4
      for (std::size_t j = 0; j < Packets; ++j) {
        const Packet weights = packets::pload<Packet>(panel + k * panel_width + j * packet_size);
        tile[i][j] = packets::pmadd(factor, weights, tile[i][j]);
      }
    }
  }
  alignas(64) std::array<float, Rows * width> sums;
#pragma GCC unroll 32
  for (std::size_t index = 0; index < Rows * Packets; ++index) {
    packets::pstore(&sums[index * packet_size], tile[index / Packets][index % Packets]);
  }
  const auto store = [&](std::size_t columns) {
    for (std::size_t i = 0; i < Rows; ++i) {
      const float* sum = &sums[i * width];
      float* row = out.row(i);
      for (std::size_t j = 0; j < columns; ++j) {
        row[j] = into == Into::add ? row[j] + sum[j] : sum[j];
      }
    }
  };
  out.columns == width ? store(width) : store(out.columns);
}

template <std::size_t Packets>
constexpr std::array tile_kernels{multiply_tile<1, Packets>, multiply_tile<2, Packets>,
                                  multiply_tile<3, Packets>, multiply_tile<4, Packets>,
                                  multiply_tile<5, Packets>, multiply_tile<tile_rows, Packets>};

// Fills the columns of `out` that panel number `index` gives. The panel after it, if it ends before
// `end`, is fetched on the way: large weights come from main memory for each sentence.
void multiply_panel(Matrix out, ConstMatrix a, std::size_t index, const float* panel,
                    const float* end, Into into) {
  const std::size_t column = index * panel_width;
  out = out.some_columns(column, std::min(panel_width, out.columns - column));
  const auto& kernels =
      out.columns > panel_width / 2 ? tile_kernels<panel_packets> : tile_kernels<panel_packets / 2>;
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
constexpr std::size_t row_panels = packet_size == 16 ? 2 : 4;

void multiply_row(float* out, ConstMatrix a, const float* panels, Into into) {
  Packet sums[row_panels * panel_packets];  // NOLINT(*-avoid-c-arrays): as in multiply_tile.
  for (Packet& sum : sums) sum = packets::pset1<Packet>(0);
  for (std::size_t k = 0; k < a.columns; ++k) {
    const Packet factor = packets::pset1<Packet>(a.data[k]);
#pragma GCC unroll 8
    for (std::size_t j = 0; j < std::size(sums); ++j) {
      const float* row = panels + (j / panel_packets * a.columns + k) * panel_width;
      sums[j] = packets::pmadd(
          factor, packets::pload<Packet>(row + j % panel_packets * packet_size), sums[j]);
    }
  }
#pragma GCC unroll 8
  for (const Packet& sum : sums) {
    packets::pstoreu(out,
                     into == Into::add ? packets::padd(packets::ploadu<Packet>(out), sum) : sum);
    out += packet_size;
  }
}

// out = in', a square of packets at a time.
void transpose_into(Matrix out, ConstMatrix in) {
  constexpr std::size_t side = packet_size;
  const std::size_t whole_rows = in.rows / side * side;
  const std::size_t whole_columns = in.columns / side * side;
  for (std::size_t i = 0; i < whole_rows; i += side) {
    for (std::size_t j = 0; j < whole_columns; j += side) {
      PacketSquare square;
      for (std::size_t k = 0; k < side; ++k) {
        square.packet[k] = packets::ploadu<Packet>(in.row(i + k) + j);
      }
      packets::ptranspose(square);
      for (std::size_t k = 0; k < side; ++k) packets::pstoreu(out.row(j + k) + i, square.packet[k]);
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

void pack_and_multiply(Matrix out, ConstMatrix a, ConstMatrix b, Into into, ThreadPool* pool,
                       void (*pack)(float*, ConstMatrix, std::size_t)) {
  run_tasks(pool, panel_count(out.columns), [&](std::size_t index) {
    thread_local Floats scratch;
    const Matrix panel = matrix_in(scratch, a.columns, panel_width);
    pack(panel.data, b, index);
    multiply_panel(out, a, index, panel.data, panel.row(panel.rows), into);
  });
}

}  // namespace

Block block_as_floats(Block block) {
  if (!block.is_quantized()) return block;
  std::vector<std::uint32_t> rows(block.shape.rows);
  std::iota(rows.begin(), rows.end(), 0);
  return block.select(rows);
}

void multiply(Matrix out, ConstMatrix a, ConstMatrix b, Into into, ThreadPool* pool) {
  assert(out.rows == a.rows && a.columns == b.rows && out.columns == b.columns);
  pack_and_multiply(out, a, b, into, pool, pack_panel);
}

void multiply_by_transpose(Matrix out, ConstMatrix a, ConstMatrix b, Into into, ThreadPool* pool) {
  assert(out.rows == a.rows && a.columns == b.columns && out.columns == b.rows);
  pack_and_multiply(out, a, b, into, pool, pack_transposed_panel);
}

void multiply_transpose_by(Matrix out, ConstMatrix a, ConstMatrix b, Into into, ThreadPool* pool) {
  thread_local Floats scratch;
  const Matrix transposed = matrix_in(scratch, a.columns, a.rows);
  transpose_into(transposed, a);
  multiply(out, transposed, b, into, pool);
}

void multiply(Matrix out, ConstMatrix a, const PackedMatrix& b, Into into, ThreadPool* pool) {
  assert(out.rows == a.rows && a.columns == b.rows_ && out.columns == b.columns_);
  const float* panels = b.panels_.data();
  std::size_t done = 0;
  if (a.rows == 1 && a.columns <= panel_depth) {
    for (; (done + row_panels) * panel_width <= out.columns; done += row_panels) {
      multiply_row(out.data + done * panel_width, a, panels + done * b.rows_ * panel_width, into);
    }
  }
  run_tasks(pool, panel_count(out.columns) - done, [&](std::size_t task) {
    const std::size_t index = done + task;
    multiply_panel(out, a, index, panels + index * b.rows_ * panel_width, panels + b.panels_.size(),
                   into);
  });
}

void PackedMatrix::resize(std::size_t rows, std::size_t columns) {
  rows_ = rows;
  columns_ = columns;
  panels_.resize(panel_count(columns) * rows * panel_width);
}

void PackedMatrix::pack(ConstMatrix b) {
  resize(b.rows, b.columns);
  for (std::size_t index = 0; index < panel_count(columns_); ++index) {
    pack_panel(panels_.data() + index * rows_ * panel_width, b, index);
  }
}

void PackedMatrix::pack_transpose(ConstMatrix b) {
  resize(b.columns, b.rows);
  for (std::size_t index = 0; index < panel_count(columns_); ++index) {
    pack_transposed_panel(panels_.data() + index * rows_ * panel_width, b, index);
  }
}

float PackedMatrix::at(std::size_t row, std::size_t column) const {
  return panels_[(column / panel_width * rows_ + row) * panel_width + column % panel_width];
}

}  // namespace trellis
