// Label counts are small (3 to 50, as a rule), so the cost of a kernel is its loads, stores and
// loop overhead. Each kernel that folds many rows into one therefore works on a tile whose size is
// known when compiled: Eigen unrolls it, and the running result never leaves the registers. Eigen
// maps the same code to AVX, NEON or WASM SIMD.
#include <trellis/base/simd.hpp>

#define EIGEN_UNROLLING_LIMIT 1000
#include <trellis/base/eigen.hpp>

namespace trellis::simd {
namespace {

template <int Size>
using Tile = Eigen::Array<float, Size, 1>;
using Lanes = Tile<lanes>;

template <int Size = lanes>
auto tile_at(float* values) {
  return Eigen::Map<Tile<Size>>(values);
}
template <int Size = lanes>
auto tile_at(const float* values) {
  return Eigen::Map<const Tile<Size>>(values);
}

// Calls work<Size>(offset) on tiles that together cover `width`.
template <typename Work>
void for_each_tile(std::size_t width, const Work& work) {
  constexpr int widest = 48;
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

template <typename Step>
void add_whole_rows(std::int16_t* out, const Step* table, std::size_t width,
                    std::span<const std::uint32_t> rows) {
  using Integers [[gnu::vector_size(lanes * sizeof(Step)), gnu::aligned(1), gnu::may_alias]] = Step;
  using Sums [[gnu::vector_size(lanes * 2), gnu::aligned(1), gnu::may_alias]] = std::int16_t;
  for_each_tile(width, [=]<int Size>(std::size_t offset) {
    Sums* sums = reinterpret_cast<Sums*>(out + offset);
    Sums tile[Size / lanes];  // NOLINT(*-avoid-c-arrays): a template would drop the attributes.
    for (std::size_t j = 0; j < std::size(tile); ++j) tile[j] = sums[j];
    for (const std::uint32_t row : rows) {
      const Integers* integers = reinterpret_cast<const Integers*>(table + row * width + offset);
      for (std::size_t j = 0; j < std::size(tile); ++j) {
        tile[j] += __builtin_convertvector(integers[j], Sums);
      }
    }
    for (std::size_t j = 0; j < std::size(tile); ++j) sums[j] = tile[j];
  });
}

}  // namespace

std::string_view instruction_sets() { return Eigen::SimdInstructionSetsInUse(); }

int vector_floats() { return Eigen::internal::packet_traits<float>::size; }

[[gnu::flatten]] void add_rows(float* out, const float* table, std::size_t width,
                               std::span<const std::uint32_t> rows, const float* scales) {
  for_each_tile(width, [=]<int Size>(std::size_t offset) {
    Tile<Size> sum = tile_at<Size>(out + offset);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const auto row = tile_at<Size>(table + rows[k] * width + offset);
      sum += (scales == nullptr ? 1.0F : scales[k]) * row;
    }
    tile_at<Size>(out + offset) = sum;
  });
}

// Eigen has no vector form of the cast from int8 on most targets; compilers find one in this loop.
[[gnu::flatten]] void add_rows(float* out, const std::int8_t* table, float table_scale,
                               std::size_t width, std::span<const std::uint32_t> rows,
                               const float* scales) {
  for_each_tile(width, [=]<int Size>(std::size_t offset) {
    Tile<Size> sum = Tile<Size>::Zero();
    for (std::size_t k = 0; k < rows.size(); ++k) {
      const std::int8_t* row = table + rows[k] * width + offset;
      const float factor = scales == nullptr ? 1.0F : scales[k];
      for (int j = 0; j < Size; ++j) sum[j] += factor * static_cast<float>(row[j]);
    }
    tile_at<Size>(out + offset) += table_scale * sum;
  });
}

[[gnu::flatten]] void add_rows(std::int16_t* out, const std::int8_t* table, std::size_t width,
                               std::span<const std::uint32_t> rows) {
  add_whole_rows(out, table, width, rows);
}

[[gnu::flatten]] void add_rows(std::int16_t* out, const std::int16_t* table, std::size_t width,
                               std::span<const std::uint32_t> rows) {
  add_whole_rows(out, table, width, rows);
}

[[gnu::flatten]] void add_to_rows(float* table, std::size_t width,
                                  std::span<const std::uint32_t> rows, const float* scales,
                                  const float* in) {
  for_each_tile(width, [=]<int Size>(std::size_t offset) {
    const Tile<Size> step = tile_at<Size>(in + offset);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      tile_at<Size>(table + rows[k] * width + offset) +=
          (scales == nullptr ? 1.0F : scales[k]) * step;
    }
  });
}

// This and the next keep two running results, so that one need not wait for the other's latency.
[[gnu::flatten]] void max_plus(float* out, const float* in, std::span<const std::uint32_t> rows,
                               const float* matrix, const float* add, std::size_t width) {
  const std::size_t count = rows.size();
  for_each_tile(width, [=]<int Size>(std::size_t offset) {
    const auto term = [=](std::size_t k) {
      return Tile<Size>(tile_at<Size>(matrix + rows[k] * width + offset) + in[rows[k]]);
    };
    Tile<Size> even = term(count - 1);
    Tile<Size> odd = even;
    for (std::size_t i = 0; i + 1 < count; i += 2) {
      even = even.max(term(i));
      odd = odd.max(term(i + 1));
    }
    tile_at<Size>(out + offset) = even.max(odd) + tile_at<Size>(add + offset);
  });
}

[[gnu::flatten]] void vector_matrix(float* out, const float* in, std::size_t step,
                                    std::size_t count, const float* matrix, std::size_t width) {
  for_each_tile(width, [=]<int Size>(std::size_t offset) {
    const auto row = [=](std::size_t i) { return tile_at<Size>(matrix + i * width + offset); };
    Tile<Size> even = Tile<Size>::Zero();
    Tile<Size> odd = Tile<Size>::Zero();
    std::size_t i = 0;
    for (; i + 1 < count; i += 2) {
      even += in[i * step] * row(i);
      odd += in[(i + 1) * step] * row(i + 1);
    }
    if (i < count) even += in[i * step] * row(i);
    tile_at<Size>(out + offset) = even + odd;
  });
}

void add_scaled(float* out, const float* in, float scale, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lanes) tile_at(out + j) += scale * tile_at(in + j);
}

void add_scaled(float* out, const std::int16_t* in, float scale, std::size_t width) {
  for (std::size_t j = 0; j < width; ++j) out[j] += scale * static_cast<float>(in[j]);
}

void scale(float* out, const float* in, float scale, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lanes) tile_at(out + j) = scale * tile_at(in + j);
}

float multiply(float* out, const float* a, const float* b, float scale, std::size_t width) {
  Lanes sum = Lanes::Zero();
  for (std::size_t j = 0; j < width; j += lanes) {
    const Lanes product = scale * tile_at(a + j) * tile_at(b + j);
    tile_at(out + j) = product;
    sum += product;
  }
  return sum.sum();
}

float dot(const float* a, const float* b, std::size_t width) {
  Lanes sum = Lanes::Zero();
  for (std::size_t j = 0; j < width; j += lanes) sum += tile_at(a + j) * tile_at(b + j);
  return sum.sum();
}

float sum(const float* in, std::size_t width) {
  Lanes total = Lanes::Zero();
  for (std::size_t j = 0; j < width; j += lanes) total += tile_at(in + j);
  return total.sum();
}

float maximum(const float* in, std::size_t width) {
  Lanes best = tile_at(in);
  for (std::size_t j = lanes; j < width; j += lanes) best = best.max(tile_at(in + j));
  return best.maxCoeff();
}

[[gnu::flatten]] void exp_shifted(float* out, const float* in, float shift, std::size_t width) {
  // Subnormal floats are many times slower, so what would come near them becomes 0.
  constexpr float lowest = -70;
  constexpr float cut = 4.1e-31F;  // Just above exp(lowest).
  for (std::size_t j = 0; j < width; j += lanes) {
    tile_at(out + j) = ((tile_at(in + j) - shift).max(lowest).exp() - cut).max(0.0F);
  }
}

void log(float* out, const float* in, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lanes) tile_at(out + j) = tile_at(in + j).log();
}

void shrink(float* values, float threshold, float scale, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lanes) {
    const Lanes value = tile_at(values + j);
    tile_at(values + j) = scale * (value - value.max(-threshold).min(threshold));
  }
}

bool drop_small(float* out, const float* in, float threshold, std::size_t width) {
  Lanes greatest = Lanes::Zero();
  for (std::size_t j = 0; j < width; j += lanes) greatest = greatest.max(tile_at(in + j).abs());
  if (greatest.maxCoeff() <= threshold) return false;
  for (std::size_t j = 0; j < width; ++j) out[j] = std::abs(in[j]) > threshold ? in[j] : 0;
  return true;
}

void adam_direction(float* gradient, float* mean, float* square, float mean_decay,
                    float square_decay, std::size_t width) {
  constexpr float epsilon = 1e-8F;
  // Under a gradient of 0 both would decay into subnormal floats, which are slow.
  constexpr float floor = 1e-30F;
  for (std::size_t j = 0; j < width; j += lanes) {
    const Lanes g = tile_at(gradient + j);
    const Lanes first = mean_decay * tile_at(mean + j) + (1 - mean_decay) * g;
    const Lanes second =
        (square_decay * tile_at(square + j) + (1 - square_decay) * g.square()).max(floor);
    tile_at(mean + j) = first - first.max(-floor).min(floor);
    tile_at(square + j) = second;
    tile_at(gradient + j) = first / (second.sqrt() + epsilon);
  }
}

}  // namespace trellis::simd
