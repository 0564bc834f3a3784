#include <trellis/base/block.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {

Block::Block(std::string block_name, Shape block_shape)
    : name(std::move(block_name)), shape(block_shape) {
  if (shape.bytes() > static_cast<double>(limits::model_bytes)) {
    throw Error(
        fmt::format("the weights {} ({} rows of {}) are past the limit of {} MB; use fewer "
                    "features, or raise --min-count",
                    quote(name), shape.rows, shape.depth * shape.columns,
                    limits::model_bytes / limits::mebibyte));
  }
  values.resize(shape.rows * width());
}

bool Block::has_minus_infinity() const {
  return std::ranges::count(values, simd::minus_infinity) > 0;
}

float Block::at(std::size_t index, std::size_t position) const {
  if (!is_quantized()) return row(index)[position];
  return scales[scales.size() == 1 ? 0 : index] *
         static_cast<float>(integers[index * width() + position]);
}

void Block::add_rows(float* out, std::span<const std::uint32_t> rows, const float* factors) const {
  if (!is_quantized()) return simd::add_rows(out, values.data(), width(), rows, factors);
  if (scales.size() == 1)
    return simd::add_rows(out, integers.data(), scales[0], width(), rows, factors);
  for (std::size_t k = 0; k < rows.size(); ++k) {
    // As a factor, the row's scale rounds alike whether or not the processor fuses products with
    // sums.
    const float scale = scales[rows[k]] * (factors == nullptr ? 1 : factors[k]);
    simd::add_rows(out, integers.data(), 1, width(), rows.subspan(k, 1), &scale);
  }
}

void Block::prefetch(std::span<const std::uint32_t> rows) const {
  const auto* first = is_quantized() ? static_cast<const void*>(integers.data()) : values.data();
  const std::size_t bytes = width() * (is_quantized() ? 1 : sizeof(float));
  if (constexpr std::size_t two_lines = 128; bytes <= two_lines) {
    for (const std::uint32_t index : rows) {
      const char* row = static_cast<const char*>(first) + index * bytes;
      prefetch_line(row);
      prefetch_line(row + bytes - 1);
    }
    return;
  }
  for (const std::uint32_t index : rows) {
    simd::prefetch(static_cast<const char*>(first) + index * bytes, bytes);
  }
}

Block Block::select(std::span<const std::uint32_t> rows) const {
  Block selected(name, {rows.size(), shape.columns, shape.depth});
  for (std::size_t index = 0; index < rows.size(); ++index) {
    add_rows(selected.row(index), rows.subspan(index, 1), nullptr);
  }
  return selected;
}

Block Block::quantized(bool scale_per_row) const {
  Block result;
  result.name = name;
  result.shape = shape;
  result.integers.resize(values.size());
  const std::size_t groups = scale_per_row ? std::max<std::size_t>(shape.rows, 1) : 1;
  const std::size_t size = values.size() / groups;
  for (std::size_t group = 0; group < groups; ++group) {
    const auto weights = std::span(values).subspan(group * size, size);
    float greatest = 0;
    for (const float weight : weights) greatest = std::max(greatest, std::abs(weight));
    const float scale = greatest > 1e-30F ? greatest / 127 : 1;
    result.scales.push_back(scale);
    std::ranges::transform(weights, result.integers.data() + group * size, [scale](float weight) {
      return static_cast<std::int8_t>(std::rint(weight / scale));
    });
  }
  return result;
}

}  // namespace trellis
