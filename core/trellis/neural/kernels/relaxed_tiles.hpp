// WebAssembly's *relaxed SIMD* has the processor's own instructions for products of bytes. A
// browser that lacks it refuses a whole module that mentions it. So those kernels are a tiny module
// of their own, which the library carries as bytes and starts where it can.
#pragma once

#include <trellis/neural/kernels/integer_tiles.hpp>

#include <cstddef>
#include <optional>

namespace trellis {

/// The fastest of them that is exact here, if any is. Their panels have `width` outputs.
std::optional<IntegerTiles> find_relaxed_tiles(std::size_t width, bool has_small_sums);

}  // namespace trellis
