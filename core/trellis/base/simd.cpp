// Label counts are small (3 to 50, as a rule), so the cost of a kernel is its loads, stores and
// loop overhead. Each kernel that folds many rows into one therefore works on a tile whose size is
// known when compiled: its loops are unrolled, and the running result never leaves the registers.
#include <trellis/base/simd.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "trellis/base/simd.cpp"
#include <trellis/base/dispatch.hpp>

#include <trellis/base/tile.hpp>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace trellis::HWY_NAMESPACE {

using RowList = std::span<const std::uint32_t>;

HWY_FLATTEN void add_rows(float* out, const float* table, std::size_t width, RowList rows,
                          const float* scales) {
  for_each_tile(width, [=]<std::size_t Size>(std::size_t offset) {
    Tile<Size> sum;
    sum.load(out + offset);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      sum.add(scales == nullptr ? 1.0F : scales[k], table + rows[k] * width + offset);
    }
    sum.store(out + offset);
  });
}

HWY_FLATTEN void add_rows(float* out, const std::int8_t* table, float table_scale,
                          std::size_t width, RowList rows, const float* scales) {
  for_each_tile(width, [=]<std::size_t Size>(std::size_t offset) {
    Tile<Size> sum;
    sum.fill(0);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      sum.add(scales == nullptr ? 1.0F : scales[k], table + rows[k] * width + offset);
    }
    sum.add_to(out + offset, table_scale);
  });
}

HWY_FLATTEN void add_to_rows(float* table, std::size_t width, RowList rows, const float* scales,
                             const float* in) {
  for_each_tile(width, [=]<std::size_t Size>(std::size_t offset) {
    Tile<Size> step;
    step.load(in + offset);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      step.add_to(table + rows[k] * width + offset, scales == nullptr ? 1.0F : scales[k]);
    }
  });
}

// It keeps two running results, so that one need not wait for the other's latency.
HWY_FLATTEN void max_plus(float* out, const float* in, RowList rows, const float* matrix,
                          const float* add, std::size_t width) {
  for_each_tile(width, [=]<std::size_t Size>(std::size_t offset) {
    const auto raise = [=](Tile<Size>& best, std::size_t k) {
      best.raise(in[rows[k]], matrix + rows[k] * width + offset);
    };
    Tile<Size> even;
    even.fill(simd::minus_infinity);
    raise(even, rows.size() - 1);
    Tile<Size> odd = even;
    for (std::size_t k = 0; k + 1 < rows.size(); k += 2) {
      raise(even, k);
      raise(odd, k + 1);
    }
    even.each(
        [&](auto& part, std::size_t j) { part = hn::Max(part, odd.parts[j / odd.part_size]); });
    even.add(add + offset);
    even.store(out + offset);
  });
}

HWY_FLATTEN void vector_matrix(float* out, const float* in, std::size_t step, std::size_t count,
                               const float* matrix, std::size_t width) {
  for_each_tile(width, [=]<std::size_t Size>(std::size_t offset) {
    Tile<Size>::product(in, step, count, matrix + offset, width).store(out + offset);
  });
}

// The rest take a row one vector at a time. It is no wider than `lanes`, so that it always fits.
using LaneTag = hn::CappedTag<float, simd::lanes>;
using Lanes = hn::Vec<LaneTag>;
constexpr std::size_t lane_count = hn::MaxLanes(LaneTag());

HWY_INLINE Lanes lanes_of(float value) { return hn::Set(LaneTag(), value); }
HWY_INLINE Lanes lanes_at(const float* row) { return hn::LoadU(LaneTag(), row); }
HWY_INLINE void store_lanes(float* row, Lanes values) { hn::StoreU(values, LaneTag(), row); }
HWY_INLINE Lanes within(Lanes values, float size) {
  return hn::Min(hn::Max(values, lanes_of(-size)), lanes_of(size));
}

void add_scaled(float* out, const float* in, float scale, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lane_count) {
    store_lanes(out + j, hn::MulAdd(lanes_of(scale), lanes_at(in + j), lanes_at(out + j)));
  }
}

void add_scaled(float* out, const std::int16_t* in, float scale, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lane_count) {
    const auto integers = hn::LoadU(hn::Rebind<std::int16_t, LaneTag>(), in + j);
    const Lanes values =
        hn::ConvertTo(LaneTag(), hn::PromoteTo(hn::RebindToSigned<LaneTag>(), integers));
    store_lanes(out + j, hn::MulAdd(lanes_of(scale), values, lanes_at(out + j)));
  }
}

void scale(float* out, const float* in, float scale, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lane_count) {
    store_lanes(out + j, lanes_of(scale) * lanes_at(in + j));
  }
}

float multiply(float* out, const float* a, const float* b, float scale, std::size_t width) {
  Lanes total = lanes_of(0);
  for (std::size_t j = 0; j < width; j += lane_count) {
    const Lanes product = lanes_of(scale) * lanes_at(a + j) * lanes_at(b + j);
    store_lanes(out + j, product);
    total += product;
  }
  return hn::ReduceSum(LaneTag(), total);
}

float dot(const float* a, const float* b, std::size_t width) {
  Lanes total = lanes_of(0);
  for (std::size_t j = 0; j < width; j += lane_count) {
    total = hn::MulAdd(lanes_at(a + j), lanes_at(b + j), total);
  }
  return hn::ReduceSum(LaneTag(), total);
}

float sum(const float* in, std::size_t width) {
  Lanes total = lanes_of(0);
  for (std::size_t j = 0; j < width; j += lane_count) total += lanes_at(in + j);
  return hn::ReduceSum(LaneTag(), total);
}

float maximum(const float* in, std::size_t width) {
  Lanes best = lanes_at(in);
  for (std::size_t j = lane_count; j < width; j += lane_count) {
    best = hn::Max(best, lanes_at(in + j));
  }
  return hn::ReduceMax(LaneTag(), best);
}

void exp_shifted(float* out, const float* in, float shift, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lane_count) {
    store_lanes(out + j, exp_up_to_one(LaneTag(), lanes_at(in + j) - lanes_of(shift)));
  }
}

void log(float* out, const float* in, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lane_count) {
    const Lanes value = lanes_at(in + j);
    store_lanes(out + j, hn::IfThenElse(value == lanes_of(0), lanes_of(simd::minus_infinity),
                                        hn::Log(LaneTag(), value)));
  }
}

void shrink(float* values, float threshold, float scale, std::size_t width) {
  for (std::size_t j = 0; j < width; j += lane_count) {
    const Lanes value = lanes_at(values + j);
    store_lanes(values + j, lanes_of(scale) * (value - within(value, threshold)));
  }
}

bool drop_small(float* out, const float* in, float threshold, std::size_t width) {
  const Lanes bar = lanes_of(threshold);
  Lanes greatest = lanes_of(0);
  for (std::size_t j = 0; j < width; j += lane_count) {
    greatest = hn::Max(greatest, hn::Abs(lanes_at(in + j)));
  }
  if (hn::AllTrue(LaneTag(), greatest <= bar)) return false;
  for (std::size_t j = 0; j < width; j += lane_count) {
    const Lanes value = lanes_at(in + j);
    store_lanes(out + j, hn::IfThenElseZero(hn::Abs(value) > bar, value));
  }
  return true;
}

void adam_direction(float* gradient, float* mean, float* square, float mean_decay,
                    float square_decay, std::size_t width) {
  constexpr float epsilon = 1e-8F;
  // Under a gradient of 0 both would decay into subnormal floats, which are slow.
  constexpr float floor = 1e-30F;
  const auto blend = [](float decay, Lanes old, Lanes fresh) {
    return hn::MulAdd(lanes_of(decay), old, lanes_of(1 - decay) * fresh);
  };
  for (std::size_t j = 0; j < width; j += lane_count) {
    const Lanes g = lanes_at(gradient + j);
    const Lanes first = blend(mean_decay, lanes_at(mean + j), g);
    const Lanes second = hn::Max(blend(square_decay, lanes_at(square + j), g * g), lanes_of(floor));
    store_lanes(mean + j, first - within(first, floor));
    store_lanes(square + j, second);
    store_lanes(gradient + j, first / (hn::Sqrt(second) + lanes_of(epsilon)));
  }
}

}  // namespace trellis::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trellis::simd {

std::string_view instruction_sets() { return instruction_set_name(); }

int vector_floats() { return static_cast<int>(TRELLIS_DISPATCH(vector_size)); }

void add_rows(float* out, const float* table, std::size_t width,
              std::span<const std::uint32_t> rows, const float* scales) {
  TRELLIS_DISPATCH(add_rows(out, table, width, rows, scales));
}
void add_rows(float* out, const std::int8_t* table, float table_scale, std::size_t width,
              std::span<const std::uint32_t> rows, const float* scales) {
  TRELLIS_DISPATCH(add_rows(out, table, table_scale, width, rows, scales));
}
void add_to_rows(float* table, std::size_t width, std::span<const std::uint32_t> rows,
                 const float* scales, const float* in) {
  TRELLIS_DISPATCH(add_to_rows(table, width, rows, scales, in));
}
void max_plus(float* out, const float* in, std::span<const std::uint32_t> rows, const float* matrix,
              const float* add, std::size_t width) {
  TRELLIS_DISPATCH(max_plus(out, in, rows, matrix, add, width));
}
void vector_matrix(float* out, const float* in, std::size_t step, std::size_t count,
                   const float* matrix, std::size_t width) {
  TRELLIS_DISPATCH(vector_matrix(out, in, step, count, matrix, width));
}
void add_scaled(float* out, const float* in, float scale, std::size_t width) {
  TRELLIS_DISPATCH(add_scaled(out, in, scale, width));
}
void add_scaled(float* out, const std::int16_t* in, float scale, std::size_t width) {
  TRELLIS_DISPATCH(add_scaled(out, in, scale, width));
}
void scale(float* out, const float* in, float scale, std::size_t width) {
  TRELLIS_DISPATCH(scale(out, in, scale, width));
}
float multiply(float* out, const float* a, const float* b, float scale, std::size_t width) {
  return TRELLIS_DISPATCH(multiply(out, a, b, scale, width));
}
float dot(const float* a, const float* b, std::size_t width) {
  return TRELLIS_DISPATCH(dot(a, b, width));
}
float sum(const float* in, std::size_t width) { return TRELLIS_DISPATCH(sum(in, width)); }
float maximum(const float* in, std::size_t width) { return TRELLIS_DISPATCH(maximum(in, width)); }
void exp_shifted(float* out, const float* in, float shift, std::size_t width) {
  TRELLIS_DISPATCH(exp_shifted(out, in, shift, width));
}
void log(float* out, const float* in, std::size_t width) { TRELLIS_DISPATCH(log(out, in, width)); }
void shrink(float* values, float threshold, float scale, std::size_t width) {
  TRELLIS_DISPATCH(shrink(values, threshold, scale, width));
}
bool drop_small(float* out, const float* in, float threshold, std::size_t width) {
  return TRELLIS_DISPATCH(drop_small(out, in, threshold, width));
}
void adam_direction(float* gradient, float* mean, float* square, float mean_decay,
                    float square_decay, std::size_t width) {
  TRELLIS_DISPATCH(adam_direction(gradient, mean, square, mean_decay, square_decay, width));
}

}  // namespace trellis::simd
#endif
