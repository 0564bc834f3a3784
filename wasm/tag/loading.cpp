#include <trellis/model/model_file.hpp>
#include <trellis/model/tagger.hpp>

#include "../values.hpp"

namespace trellis::wasm {
namespace {

/// Null for a model that needs the other module.
val load_small_model(const val& bytes) {
  try {
    return val(std::make_unique<Tagger>(load_model(read_bytes(bytes), "", small_catalog())));
  } catch (const NotInCatalog&) {
    return val::null();
  }
}

}  // namespace

EMSCRIPTEN_BINDINGS(small_loading) { expose<load_small_model>("loadModel"); }

}  // namespace trellis::wasm
