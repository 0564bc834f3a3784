#include <trellis/encoders/recurrent/word_vectors.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/base/random.hpp>
#include <trellis/neural/kernels/matrix.hpp>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace trellis {
namespace {

std::optional<float> vector_number(std::string_view text) {
  float value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_whole = end == text.data() + text.size() && error != std::errc::invalid_argument;
  if (!is_whole || !(std::abs(value) <= limits::feature_value)) return std::nullopt;
  return value;
}

bool is_vector_header(std::span<const std::string_view> fields) {
  return fields.size() == 2 && std::ranges::all_of(fields, [](std::string_view field) {
           return field.find_first_not_of("0123456789") == std::string_view::npos;
         });
}

void make_unit_length(float* row, std::size_t width) {
  const float length = std::sqrt(simd::dot(row, row, width));
  simd::scale(row, row, length > 1e-12F ? 1 / length : 0, width);
}

Block centred_directions(const Block& table) {
  std::vector<std::uint32_t> all(table.shape.rows);
  std::iota(all.begin(), all.end(), 0);
  Block rows = table.select(all);
  Floats mean(rows.width());
  for (const std::uint32_t row : all) {
    make_unit_length(rows.row(row), rows.width());
    simd::add_scaled(mean.data(), rows.row(row), 1 / static_cast<float>(all.size()), rows.width());
  }
  for (const std::uint32_t row : all) {
    simd::add_scaled(rows.row(row), mean.data(), -1, rows.width());
  }
  return rows;
}

// Gram and Schmidt's method.
void make_orthonormal(Block& axes) {
  for (std::size_t axis = 0; axis < axes.shape.rows; ++axis) {
    for (std::size_t earlier = 0; earlier < axis; ++earlier) {
      const float overlap = simd::dot(axes.row(axis), axes.row(earlier), axes.width());
      simd::add_scaled(axes.row(axis), axes.row(earlier), -overlap, axes.width());
    }
    make_unit_length(axes.row(axis), axes.width());
  }
}

}  // namespace

WordVectors WordVectors::parse(std::string_view text, std::string_view file) {
  if (text.substr(0, 1 << 16).find('\0') != std::string_view::npos) {
    throw Error({file},
                "these vectors are binary or compressed; unpack them, or save them as text");
  }
  WordVectors vectors;
  std::vector<std::string_view> fields;
  for_each_text_line(text, file, [&](std::string_view line, Location where) {
    fields.clear();
    while (!line.empty()) fields.push_back(take_field(line));
    if (vectors.words.empty()) {
      if (is_vector_header(fields)) return;
      vectors.size = fields.size() - 1;
      if (vectors.size == 0 || vectors.size > limits::recurrent_size) {
        throw Error(
            where, fmt::format("expected a word and then from 1 to {} numbers, with spaces between",
                               limits::recurrent_size));
      }
    }
    // A few of GloVe's words have spaces in them, and can never be a token.
    const std::size_t extra = fields.size() - std::min(fields.size(), vectors.size + 1);
    if (extra > 0 && !vector_number(fields[extra])) return;
    if (fields.size() != vectors.size + 1) {
      throw Error(
          where, fmt::format(
                     "this word has {} numbers, and the first has {}; every vector must be as long",
                     fields.size() - 1, vectors.size));
    }
    vectors.words.push_back(fields[0]);
    for (const std::string_view field : std::span(fields).subspan(1)) {
      const std::optional<float> value = vector_number(field);
      if (!value) throw Error(where, fmt::format("{} is not a number such as -0.25", quote(field)));
      vectors.values.push_back(*value);
    }
  });
  if (vectors.words.empty()) throw Error({file}, "there are no vectors after the first line");
  return vectors;
}

// By orthogonal iteration: multiplying any axes by the covariance again and again, while keeping
// them at right angles, turns them towards its greatest eigenvectors.
Block principal_components(const Block& table, std::size_t count) {
  constexpr int rounds = 100;
  const Block rows = centred_directions(table);
  const std::size_t columns = rows.shape.columns;
  Block covariance("covariance", {columns, columns});
  multiply_transpose_by(matrix_of(covariance), matrix_of(rows), matrix_of(rows), Into::replace);

  Block axes("axes", {count, columns});
  for (std::size_t index = 0; index < count * columns; ++index) {
    axes.row(index / columns)[index % columns] = unit_hash(0, index) - 0.5F;
  }
  for (int round = 0; round < rounds; ++round) {
    const Block before = axes;
    multiply(matrix_of(axes), matrix_of(before), matrix_of(covariance), Into::replace);
    make_orthonormal(axes);
  }

  Block spread("spread", {count, columns});
  multiply(matrix_of(spread), matrix_of(axes), matrix_of(covariance), Into::replace);
  for (std::size_t axis = 0; axis < count; ++axis) {
    const float variance = simd::dot(axes.row(axis), spread.row(axis), axes.width()) /
                           static_cast<float>(rows.shape.rows);
    simd::scale(axes.row(axis), axes.row(axis), variance > 1e-8F ? 1 / std::sqrt(variance) : 0,
                axes.width());
  }
  Block components(table.name, {rows.shape.rows, count});
  multiply_by_transpose(matrix_of(components), matrix_of(rows), matrix_of(axes), Into::replace);
  return components;
}

}  // namespace trellis
