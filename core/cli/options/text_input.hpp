#pragma once

#include <CLI/CLI.hpp>
#include <trellis/model/model.hpp>

#include <functional>
#include <string>
#include <vector>

#include "read_options.hpp"

namespace trellis::cli {

/// The sentences for a command that looks into them one at a time: from files, standard input or
/// the command line.
struct TextInput {
  std::vector<std::string> files;
  std::string text;
  ReadFlags reading;

  /// Adds FILE, --text and the reading options. `*this` must outlive `command`.
  void add_to(CLI::App& command);

  /// What `visit` prints on standard output is flushed before more input is awaited.
  void for_each(const Model& model, const CLI::App& command,
                const std::function<void(const Sentence&)>& visit) const;
};

}  // namespace trellis::cli
