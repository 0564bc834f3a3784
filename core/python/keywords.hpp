#pragma once

#include <trellis/base/options.hpp>

#include "bindings.hpp"

namespace trellis::python {

/// Stores a call's keyword arguments in the options that they name. None stands for the default.
/// An unknown keyword, or a value of the wrong type, is a TypeError.
void fill_options(const nb::dict& keywords, const OptionSet& options);

/// The same, for all the options that these structs declare.
template <typename... Owners>
void read_keywords(const nb::dict& keywords, Owners&... owners) {
  OptionSet options;
  (owners.declare(options), ...);
  fill_options(keywords, options);
}

}  // namespace trellis::python
