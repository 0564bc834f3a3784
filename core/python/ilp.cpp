// The decoder ilp. A wheel carries no HiGHS of its own, and uses the one that is inside SciPy.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>
#include <trellis/graph/integer_solver.hpp>

#include "bindings.hpp"

namespace trellis::python {
namespace {

nb::module_ ilp_module() { return nb::module_::import_("trellis_tagger._ilp"); }

void require_scipy() {
  const nb::gil_scoped_acquire held;
  ilp_module().attr("require_scipy")();
}

std::optional<std::vector<double>> solve_with_scipy(const IntegerProgram& program) {
  const nb::gil_scoped_acquire held;
  return nb::cast<std::optional<std::vector<double>>>(
      ilp_module().attr("solve")(program.gains, program.ceilings, program.is_integer,
                                 program.lower_limits, program.upper_limits, program.row_starts,
                                 program.entry_columns, program.entry_weights, program.seconds));
}

}  // namespace

void bind_ilp(nb::module_& /*module*/) { integer_solver() = {require_scipy, solve_with_scipy}; }

}  // namespace trellis::python
