#include <trellis/encoders/gradient_sink.hpp>

#include <algorithm>

namespace trellis {

GradientSum::GradientSum(std::span<const Parameter> parameters) {
  for (const Parameter& parameter : parameters) {
    widths_.push_back(parameter.weights->width());
    offsets_.push_back(offsets_.back() + parameter.weights->values.size());
  }
  values_.resize(offsets_.back());
}

void GradientSum::add(std::size_t parameter, std::span<const std::uint32_t> rows,
                      const float* scales, const float* gradient) {
  simd::add_to_rows(values_.data() + offsets_[parameter], widths_[parameter], rows, scales,
                    gradient);
}

void GradientSum::prefetch(std::size_t parameter, std::span<const std::uint32_t> rows) const {
  const std::size_t width = widths_[parameter];
  const float* first = values_.data() + offsets_[parameter];
  for (const std::uint32_t row : rows) simd::prefetch(first + row * width, width * sizeof(float));
}

void GradientSum::clear(ThreadPool& pool) {
  pool.share(values_.size(), [this](std::size_t begin, std::size_t end) {
    std::fill(values_.data() + begin, values_.data() + end, 0.0F);
  });
}

}  // namespace trellis
