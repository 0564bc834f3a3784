#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace trellis::simd {

/// Four paths, which are to be extended by every label: path i, by label j, then scores
/// (steps[i][j] + node[j]) + scores[i]. A path that is not there scores minus infinity.
struct FourPaths {
  std::array<const float*, 4> steps{};
  std::array<float, 4> scores{};
};

/// The best four extensions, by scores that are only near the true ones.
struct BestFour {
  static constexpr int most_labels = 256;
  /// A score here may be wrong by this share of its size, besides the rounding of its sum.
  static constexpr double error = 0x1p-14;

  std::array<float, 5> scores;  ///< The last is the best of all the others.
  std::array<int, 4> labels;    ///< Those that the four are among.

  /// If fewer than four extensions are possible, these may name a missing path, or padding.
  int path(std::size_t rank) const { return index_of(scores[rank]) % 4; }
  int label(std::size_t rank) const { return labels[index_of(scores[rank]) / 4 % 4]; }

  static std::uint8_t index_of(float score) {
    return static_cast<std::uint8_t>(std::bit_cast<std::uint32_t>(score));
  }
};

/// The rows are `width` floats long, with their padding.
void find_best_four(const FourPaths& paths, const float* node, std::size_t width, BestFour& best);

}  // namespace trellis::simd
