// The standard defines a relaxed product only for levels below 128. For the rest it lists a few
// possible results, and an engine must keep to one. So each kernel is tried on its worst case.
#ifdef __EMSCRIPTEN__

#include <trellis/neural/kernels/relaxed_tiles.hpp>

#include <emscripten.h>

#include <array>
#include <vector>

// A pointer to a function is its index in the module's table. It gives null if the browser lacks
// relaxed SIMD.
EM_JS_DEPS(relaxed_tiles, "$wasmTable");
// clang-format off
EM_JS(trellis::IntegerTiles::Kernel*, trellis_link_kernel,
      (const unsigned char* start, std::size_t size, bool dot_products), {
  const bytes = HEAPU8.slice(start, start + size);
  if (!WebAssembly.validate(bytes)) return 0;
  const imports = {env: {memory: wasmMemory}};
  const {exports} = new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
  return wasmTable.grow(1, dot_products ? exports.dotProducts : exports.shortSums);
});
// clang-format on

namespace trellis {
namespace {

constexpr unsigned char relaxed_module[] = {
    // NOLINT(*-avoid-c-arrays): the build gives its size.
#include "relaxed_tiles.inc"
};

bool is_exact(const IntegerTiles& tiles, int level, int weight) {
  constexpr int depth = 8;
  const std::vector<std::int8_t> levels(depth, static_cast<std::int8_t>(level));
  const std::vector<std::int8_t> panel(depth * tiles.width, static_cast<std::int8_t>(weight));
  std::vector<std::int32_t> sums(tiles.width);
  tiles.sum(sums.data(), levels.data(), 1, depth, panel.data(), tiles.width);
  return sums[0] == depth * level * weight;
}

}  // namespace

std::optional<IntegerTiles> find_relaxed_tiles(std::size_t width, bool has_small_sums) {
  static auto* const dot_products =
      trellis_link_kernel(relaxed_module, sizeof relaxed_module, true);
  static auto* const short_sums = trellis_link_kernel(relaxed_module, sizeof relaxed_module, false);
  if (dot_products == nullptr) return {};
  using enum IntegerTiles::Level;
  const IntegerTiles vnni{width, 4, uint8, dot_products};
  const IntegerTiles arm{width, 4, int8, dot_products};
  const IntegerTiles older_x86{width, 4, uint8, short_sums};
  if (is_exact(vnni, 255, -128)) return vnni;
  if (is_exact(arm, -128, -128)) return arm;
  if (has_small_sums && is_exact(older_x86, 255, -32)) return older_x86;
  return {};
}

}  // namespace trellis

#endif
