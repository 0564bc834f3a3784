#pragma once

#include <CLI/CLI.hpp>
#include <trellis/eval/evaluation.hpp>

#include <cstddef>
#include <optional>
#include <string>

namespace trellis::cli {

/// Adds --strict.
void add_strict_flag(CLI::App& command, SpanMode& mode);

/// Adds --svg FILE.
void add_svg_option(CLI::App& command, std::string& path, const std::string& help);

/// The options that `eval` and `score` share.
class ReportFlags {
 public:
  /// `*this` must outlive `command`.
  void add_to(CLI::App& command);

  EvaluationOptions options() const;

  /// Prints the JSON, or `summary` and the parts that were asked for, and writes the SVG.
  void print(const Evaluation& evaluation, const std::string& summary) const;

 private:
  bool lists_errors() const { return error_limit_ || !gold_.empty() || !guess_.empty(); }

  SpanMode mode_ = SpanMode::lenient;
  bool json_ = false;
  bool many_to_one_ = false;
  bool confusion_ = false;
  bool normalize_ = false;
  std::string svg_;
  std::optional<std::size_t> error_limit_;
  std::string gold_;
  std::string guess_;
};

}  // namespace trellis::cli
