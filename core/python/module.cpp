#include "bindings.hpp"

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own
  using namespace trellis::python;
  module.attr("version") = TRELLIS_VERSION;
  // A tagger that a program holds to its end is no leak.
  nb::set_leak_warnings(false);
  bind_messages(module);
  bind_engine(module);
  bind_results(module);
  bind_tagging(module);
  bind_analysis(module);
  bind_training(module);
  bind_scoring(module);
  bind_ilp(module);
  bind_crf(module);
}
