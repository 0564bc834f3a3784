#pragma once

#include <trellis/base/aligned.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

/// The vector kernels under the lattice and the sparse features. Every `width` is a multiple of
/// `lanes`, and a matrix is rows of `width` floats.
namespace trellis::simd {

inline constexpr std::size_t lanes = 8;
inline constexpr float minus_infinity = -std::numeric_limits<float>::infinity();

constexpr std::size_t padded(std::size_t count) { return (count + lanes - 1) / lanes * lanes; }

/// The vector instructions that this build uses, such as "SSE, SSE2".
std::string_view instruction_sets();
/// The floats in one of their vectors.
int vector_floats();

/// out += sum over k of scales[k] * table[rows[k]]. Null `scales` stand for ones.
void add_rows(float* out, const float* table, std::size_t width,
              std::span<const std::uint32_t> rows, const float* scales = nullptr);
/// The same for a quantised table, whose integers are multiplied by `table_scale`.
void add_rows(float* out, const std::int8_t* table, float table_scale, std::size_t width,
              std::span<const std::uint32_t> rows, const float* scales);
/// table[rows[k]] += scales[k] * in, for each k in turn. Null `scales` stand for ones.
void add_to_rows(float* table, std::size_t width, std::span<const std::uint32_t> rows,
                 const float* scales, const float* in);

/// out[j] = max over each i of `rows` of in[i] + matrix[i][j], plus add[j]. There must be a row.
void max_plus(float* out, const float* in, std::span<const std::uint32_t> rows, const float* matrix,
              const float* add, std::size_t width);
/// out[j] = sum over i < count of in[i * step] * matrix[i][j].
void vector_matrix(float* out, const float* in, std::size_t step, std::size_t count,
                   const float* matrix, std::size_t width);

/// out += scale * in.
void add_scaled(float* out, const float* in, float scale, std::size_t width);
void add_scaled(float* out, const std::int16_t* in, float scale, std::size_t width);
/// out = scale * in.
void scale(float* out, const float* in, float scale, std::size_t width);
/// out = scale * a * b. Returns the sum of out.
float multiply(float* out, const float* a, const float* b, float scale, std::size_t width);
float dot(const float* a, const float* b, std::size_t width);
float sum(const float* in, std::size_t width);
float maximum(const float* in, std::size_t width);
/// out = exp(in - shift), exactly 0 where that would be near the least normal float.
void exp_shifted(float* out, const float* in, float shift, std::size_t width);
/// out = log(in).
void log(float* out, const float* in, std::size_t width);
/// Soft thresholding: moves each value `threshold` towards 0, stopping there. Then scales it.
void shrink(float* values, float threshold, float scale, std::size_t width);

/// out = in, with 0 for each value of a size up to `threshold`. Returns false, and leaves out as it
/// was, if that is all of them.
bool drop_small(float* out, const float* in, float threshold, std::size_t width);
/// Moves Adam's first and second moments, `mean` and `square`, towards `gradient`, and replaces
/// that by the direction of the step: mean / sqrt(square).
void adam_direction(float* gradient, float* mean, float* square, float mean_decay,
                    float square_decay, std::size_t width);

/// Starts to load the cache lines of a row that will be needed soon.
inline void prefetch(const void* row, std::size_t bytes) {
  constexpr std::size_t most = 256;  // The hardware follows a longer row by itself.
  prefetch_all({static_cast<const std::byte*>(row), bytes < most ? bytes : most});
}

}  // namespace trellis::simd
