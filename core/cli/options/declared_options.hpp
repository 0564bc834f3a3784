#pragma once

#include <CLI/CLI.hpp>
#include <trellis/base/options.hpp>

#include <string>
#include <vector>

namespace trellis::cli {

/// A command's flags for the options that the library declares.
class DeclaredOptions {
 public:
  /// Where to declare them, before add_to().
  OptionSet& set() { return set_; }

  /// Adds a flag for each, listed under `heading` in the help. `*this` must outlive `command`.
  void add_to(CLI::App& command, const std::string& heading = "OPTIONS");

 private:
  void take(const Option& option, const std::string& argument);

  OptionSet set_;
};

}  // namespace trellis::cli
