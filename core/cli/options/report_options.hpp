#pragma once

#include <CLI/CLI.hpp>
#include <trellis/api/scoring.hpp>

#include <string>

namespace trellis::cli {

/// Adds --svg FILE.
void add_svg_option(CLI::App& command, std::string& path, const std::string& help);

/// What `eval` and `score` print.
class ReportFlags {
 public:
  /// `*this` must outlive `command`.
  void add_to(CLI::App& command);

  /// Prints the JSON, or `summary` and the parts that were asked for, and writes the SVG.
  void print(const Evaluation& evaluation, const Scoring& scoring,
             const std::string& summary) const;

 private:
  bool json_ = false;
  bool confusion_ = false;
  std::string svg_;
};

}  // namespace trellis::cli
