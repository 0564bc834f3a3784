#pragma once

#include <CLI/CLI.hpp>
#include <trellis/base/options.hpp>

#include <string>

namespace trellis::cli {

/// Adds a flag for each option, under `heading` in the help. Their fields must outlive `command`.
void add_flags(CLI::App& command, const OptionSet& options, const std::string& heading = "OPTIONS");

/// The same, for the options that `owner` declares.
void add_flags_of(CLI::App& command, auto& owner, const std::string& heading = "OPTIONS") {
  OptionSet options;
  owner.declare(options);
  add_flags(command, options, heading);
}

}  // namespace trellis::cli
