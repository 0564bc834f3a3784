#pragma once

#include <trellis/base/block.hpp>
#include <trellis/base/thread_pool.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace trellis {

/// A block of weights that training changes.
struct Parameter {
  Block* weights = nullptr;
  /// For real-valued features: the greatest size of each row's input. An online step is divided by
  /// it, so that a count in the thousands moves the scores no more than a pixel does.
  std::span<const float> magnitudes;
  bool is_pretrained = false;

  float magnitude(std::uint32_t row) const { return magnitudes.empty() ? 1 : magnitudes[row]; }
};

/// Takes the gradient of the loss, row by row. Parameters are known by their place in the list that
/// it was made with.
class GradientSink {
 public:
  virtual ~GradientSink() = default;

  /// The gradient of row rows[k] gains scales[k] * `gradient`; null `scales` stand for ones. The
  /// weights may change at once. Threads may call this together for different rows.
  virtual void add(std::size_t parameter, std::span<const std::uint32_t> rows, const float* scales,
                   const float* gradient) = 0;

  /// Starts to load what add() will need for these rows, unless scoring has just done so.
  virtual void prefetch(std::size_t /*parameter*/, std::span<const std::uint32_t> /*rows*/) const {}

  /// Whether it needs the exact gradient. If not, entries near 0 may be left out to save time.
  virtual bool is_exact() const = 0;

  /// Adds a gradient for the rows from `first` on.
  void add_dense(std::size_t parameter, std::size_t first, std::size_t count, const float* gradient,
                 std::size_t width) {
    for (std::size_t index = 0; index < count; ++index) {
      const auto row = static_cast<std::uint32_t>(first + index);
      add(parameter, {&row, 1}, nullptr, gradient + index * width);
    }
  }
};

/// Sums the gradient into one vector, laid out as the parameters are, end to end.
class GradientSum final : public GradientSink {
 public:
  explicit GradientSum(std::span<const Parameter> parameters);

  void add(std::size_t parameter, std::span<const std::uint32_t> rows, const float* scales,
           const float* gradient) override;
  void prefetch(std::size_t parameter, std::span<const std::uint32_t> rows) const override;
  bool is_exact() const override { return true; }

  void clear(ThreadPool& pool);
  Floats& values() { return values_; }
  /// The part of `vector`, which is laid out like values(), that belongs to a parameter.
  std::span<float> part(Floats& vector, std::size_t parameter) const {
    return std::span(vector).subspan(offsets_[parameter],
                                     offsets_[parameter + 1] - offsets_[parameter]);
  }

 private:
  std::vector<std::size_t> widths_;
  std::vector<std::size_t> offsets_{0};
  Floats values_;
};

}  // namespace trellis
