#include <trellis/lattice/lattice.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace trellis {
namespace {

// Makes `rows` copies of the first `width` floats, doubling what is done at each turn.
void repeat_first_row(Floats& values, std::size_t width, std::size_t rows) {
  values.resize(std::max<std::size_t>(rows, 1) * width);
  for (std::size_t done = width; done < values.size(); done *= 2) {
    std::memcpy(&values[done], values.data(), std::min(done, values.size() - done) * sizeof(float));
  }
}

}  // namespace

void check_lattice_size(int tokens, std::size_t per_token, std::string_view what) {
  if (static_cast<std::uint64_t>(tokens) * per_token > limits::lattice_cells) {
    throw Error(
        fmt::format("a sentence of {} tokens with {} {} is past the limit of {} cells; split it "
                    "into shorter sentences",
                    tokens, per_token, what, limits::lattice_cells));
  }
}

void Lattice::reset(int tokens, int labels, float padding) {
  if (labels < 1 || labels > limits::labels || tokens < 0) {
    throw Error(fmt::format("a lattice needs from 1 to {} labels", limits::labels));
  }
  check_lattice_size(tokens, labels, "labels");
  tokens_ = tokens;
  labels_ = labels;
  stride_ = simd::padded(labels);
  positional_ = false;
  leave_.clear();
  // All the padding of a row lies among its last lanes.
  std::array<float, simd::lanes> last{};
  std::fill(last.end() - static_cast<int>(stride_ - labels), last.end(), padding);
  const auto clear = [&](Floats& values, std::size_t rows) {
    values.resize(std::max<std::size_t>(rows, 1) * stride_);
    std::memset(values.data(), 0, values.size() * sizeof(float));
    if (last.back() == 0) return;
    for (std::size_t end = stride_; end <= values.size(); end += stride_) {
      std::memcpy(&values[end - simd::lanes], last.data(), sizeof last);
    }
  };
  clear(ends_, 2);
  clear(node_, tokens);
  clear(pair_, labels);
}

void Lattice::reset_as_gradient_of(const Lattice& scores) {
  reset(scores.tokens_, scores.labels_, 0.0F);
  if (scores.positional_) make_positional();
}

void Lattice::scale(float factor) {
  for (Floats* scores : {&ends_, &node_, &pair_, &leave_}) {
    simd::scale(scores->data(), scores->data(), factor, scores->size());
  }
}

void Lattice::make_positional() {
  if (positional_ || tokens_ < 2) return;
  check_lattice_size(tokens_, static_cast<std::size_t>(labels_) * labels_, "label pairs");
  repeat_first_row(pair_, matrix_size(), tokens_ - 1);
  positional_ = true;
}

void Lattice::add_to_pairs(const float* matrix) {
  for (int token = 1; token <= pair_count(); ++token) {
    simd::add_scaled(pair(token), matrix, 1, matrix_size());
  }
}

void Lattice::restrict(int token, std::span<const int> allowed) {
  auto next = allowed.begin();
  for (int label = 0; label < labels_; ++label) {
    if (next != allowed.end() && *next == label) {
      ++next;
    } else {
      node(token)[label] = minus_infinity;
    }
  }
}

void Lattice::step_scores(int token, int previous, float* row) const {
  std::copy_n(node(token), stride_, row);
  simd::add_scaled(row, steps_from(token, previous), 1, stride_);
  if (token == tokens_ - 1) simd::add_scaled(row, stop(), 1, stride_);
  if (token == 0 || !has_leave()) return;
  for (int label = 0; label < labels_; ++label) row[label] += leave(token - 1)[previous];
}

double Lattice::score(std::span<const int> path) const {
  double total = 0;
  for (int token = 0; token < tokens_; ++token) {
    total += step_score(token, token > 0 ? path[token - 1] : 0, path[token]);
  }
  return total;
}

const float* Lattice::unary(int token, float* buffer) const {
  const bool is_last = token == tokens_ - 1;
  if (token > 0 && !is_last && !has_leave()) return node(token);
  std::copy_n(node(token), stride_, buffer);
  if (token == 0) simd::add_scaled(buffer, start(), 1, stride_);
  if (is_last) simd::add_scaled(buffer, stop(), 1, stride_);
  if (has_leave()) simd::add_scaled(buffer, leave(token), 1, stride_);
  return buffer;
}

void Lattice::add_to_path(std::span<const int> path, float amount) {
  if (tokens_ == 0) return;
  start()[path.front()] += amount;
  stop()[path.back()] += amount;
  for (int token = 0; token < tokens_; ++token) {
    node(token)[path[token]] += amount;
    if (token > 0) pair(token, path[token - 1], path[token]) += amount;
  }
}

void Lattice::add_to_step(int token, int previous, const float* row, float scale) {
  simd::add_scaled(node(token), row, scale, stride_);
  simd::add_scaled(token == 0 ? start() : pair(token) + previous * stride_, row, scale, stride_);
  if (token == tokens_ - 1) simd::add_scaled(stop(), row, scale, stride_);
}

}  // namespace trellis
