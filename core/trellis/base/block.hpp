#pragma once

#include <trellis/base/aligned.hpp>
#include <trellis/base/simd.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace trellis {

/// A named tensor of weights. Each row is `depth` lines of `columns` weights, and each line is
/// padded with zeros to stride(). A block holds floats or, once quantised, int8 values: a weight is
/// then its integer times a scale.
struct Block {
  struct Shape {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t depth = 1;

    /// The memory that such a block takes. A double, since a shape may be absurd.
    double bytes(std::size_t bytes_each = sizeof(float)) const {
      return static_cast<double>(rows) * static_cast<double>(depth) *
             static_cast<double>(simd::padded(columns)) * static_cast<double>(bytes_each);
    }
  };

  Block() = default;
  /// Zeros. Throws past limits::model_bytes.
  Block(std::string block_name, Shape block_shape);

  std::string name;
  Shape shape;
  Floats values;
  AlignedVector<std::int8_t> integers;
  std::vector<float> scales;  ///< One for the block, or one for each row.

  std::size_t stride() const { return simd::padded(shape.columns); }
  /// The floats in a row, padding included.
  std::size_t width() const { return shape.depth * stride(); }
  bool is_quantized() const { return !scales.empty(); }

  /// Only for a block of floats.
  float* row(std::size_t index) { return values.data() + index * width(); }
  const float* row(std::size_t index) const { return values.data() + index * width(); }

  bool has_minus_infinity() const;

  /// `position` is line * stride() + column.
  float at(std::size_t index, std::size_t position) const;

  /// out += sum over k of factors[k] * row(rows[k]). Null `factors` stand for ones.
  void add_rows(float* out, std::span<const std::uint32_t> rows, const float* factors) const;

  /// Starts to load rows that will be needed soon.
  void prefetch(std::span<const std::uint32_t> rows) const;

  /// Only for a block of floats.
  void scale(float factor) { simd::scale(values.data(), values.data(), factor, values.size()); }

  /// The listed rows, as floats.
  Block select(std::span<const std::uint32_t> rows) const;
  /// This block of finite floats, rounded to int8, with a scale for each row or one for all.
  Block quantized(bool scale_per_row) const;
};

}  // namespace trellis
