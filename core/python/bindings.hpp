#pragma once

#include <nanobind/nanobind.h>

// The module trellis_tagger._core. It turns Python's values into calls to api/, and back; the
// package around it gives them their public form. It keeps to Python's limited API, so that one
// wheel serves every version from 3.12 on.
namespace trellis::python {

namespace nb = nanobind;

// Each adds what one file defines to the module.
void bind_messages(nb::module_& module);
void bind_engine(nb::module_& module);
void bind_results(nb::module_& module);
void bind_tagging(nb::module_& module);
void bind_analysis(nb::module_& module);
void bind_training(nb::module_& module);
void bind_scoring(nb::module_& module);
void bind_ilp(nb::module_& module);
void bind_crf(nb::module_& module);

}  // namespace trellis::python
