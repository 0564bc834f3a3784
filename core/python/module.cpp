#include "bindings.hpp"

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own
  using namespace trellis::python;
  module.attr("version") = TRELLIS_VERSION;
  bind_messages(module);
  bind_crf(module);
}
