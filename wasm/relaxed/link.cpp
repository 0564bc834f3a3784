// WebAssembly's *relaxed SIMD* has the processor's own instructions for products of bytes. An
// engine that lacks it refuses a whole module that mentions it. So those kernels are a tiny module
// of their own, which each of the others carries as bytes, and starts where it can.
//
// The standard defines a relaxed product only for levels below 128. For the rest it lists a few
// possible results, and an engine must keep to one. So each kernel is tried on its worst case.
#include <emscripten.h>

#include <trellis/neural/kernels/integer_tiles.hpp>

#include <string_view>
#include <vector>

std::string_view relaxed_module();

// A pointer to a function is its index in the module's table. This gives null if the engine lacks
// relaxed SIMD.
// clang-format off
EM_JS_DEPS(relaxed_tiles, "$wasmTable");
EM_JS(trellis::IntegerTiles::Kernel*, trellis_link_kernel,
      (const char* start, std::size_t size, bool dot_products), {
  const bytes = HEAPU8.slice(start, start + size);
  if (!WebAssembly.validate(bytes)) return 0;
  const imports = {env: {memory: wasmMemory}};
  const {exports} = new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
  return wasmTable.grow(1, dot_products ? exports.dotProducts : exports.shortSums);
});
// clang-format on

namespace trellis::wasm {
namespace {

IntegerTiles::Kernel* link_kernel(bool dot_products) {
  return trellis_link_kernel(relaxed_module().data(), relaxed_module().size(), dot_products);
}

bool is_exact(const IntegerTiles& tiles, int level, int weight) {
  constexpr int depth = 8;
  const std::vector<std::int8_t> levels(depth, static_cast<std::int8_t>(level));
  const std::vector<std::int8_t> panel(depth * tiles.width, static_cast<std::int8_t>(weight));
  std::vector<std::int32_t> sums(tiles.width);
  tiles.sum(sums.data(), levels.data(), 1, depth, panel.data(), tiles.width);
  return sums[0] == depth * level * weight;
}

IntegerTiles relax(IntegerTiles plain, bool has_small_sums) {
  static auto* const dot_products = link_kernel(true);
  static auto* const short_sums = link_kernel(false);
  if (dot_products == nullptr) return plain;
  using enum IntegerTiles::Level;
  const IntegerTiles vnni{plain.width, 4, uint8, dot_products};
  const IntegerTiles arm{plain.width, 4, int8, dot_products};
  const IntegerTiles older_x86{plain.width, 4, uint8, short_sums};
  if (is_exact(vnni, 255, -128)) return vnni;
  // No weight is -128. With that, V8 on Arm would overflow until it had optimised the kernel.
  if (is_exact(arm, -128, -127)) return arm;
  return has_small_sums && is_exact(older_x86, 255, -32) ? older_x86 : plain;
}

[[gnu::constructor]] void offer_relaxed_tiles() { IntegerTiles::improve = relax; }

}  // namespace
}  // namespace trellis::wasm
