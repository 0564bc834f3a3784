#pragma once

#include <trellis/features/template.hpp>

#include <memory>

namespace trellis {

/// Reads `length`, `count("…")`, `matches("…")` and `find("…")`. A program that never calls this
/// does not link the regular expression engine.
std::shared_ptr<ComputedTransforms> make_computed_transforms();

}  // namespace trellis
