#pragma once

#include <cstddef>
#include <cstdint>

namespace trellis {

/// One way to multiply 8-bit inputs, called *levels*, by int8 weights[outputs, inputs]. The outputs
/// are cut into panels. A panel has the first `group` inputs of each of its outputs, then the next
/// `group`, and so on. Every way gives the same, exact sums.
struct IntegerTiles {
  /// How a level from 0 to 255 is held. As an int8, it has 128 taken from it.
  enum class Level : std::uint8_t { int16, uint8, int8 };

  /// The most outputs in one call: a whole number of panels.
  static constexpr std::size_t band = 64;

  /// sums[rows][band] = levels[rows][depth] times the panels of the next `band` outputs. It stops
  /// early if fewer are `left`.
  using Kernel = void(std::int32_t* sums, const void* levels, std::size_t rows, std::size_t depth,
                      const std::int8_t* panels, std::size_t left);

  std::size_t width = 0;  ///< The outputs in a panel.
  std::size_t group = 0;
  Level level = Level::int16;
  Kernel* sum = nullptr;

  int level_offset() const { return level == Level::int8 ? 128 : 0; }

  /// For weights that do or do not have small sums: see quantize_for_products().
  static IntegerTiles fastest(bool has_small_sums);
  /// In WebAssembly, the host may set this, to replace the plain tiles by faster ones.
  static inline IntegerTiles (*improve)(IntegerTiles plain, bool has_small_sums) = nullptr;
};

}  // namespace trellis
