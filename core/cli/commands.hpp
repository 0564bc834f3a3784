#pragma once

#include <CLI/CLI.hpp>

// Each function adds one subcommand, whose callback does the work and throws on failure.
namespace trellis::cli {}  // namespace trellis::cli
