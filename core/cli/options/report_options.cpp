#include "report_options.hpp"

#include <trellis/base/format.hpp>
#include <trellis/eval/reports.hpp>

#include <algorithm>

#include "../files/files.hpp"
#include "read_options.hpp"

namespace trellis::cli {
namespace {

constexpr std::size_t default_error_limit = 20;

void note_unmatched(const Evaluation& evaluation, const std::string& pattern) {
  const auto matches = [&pattern](const std::string& label) {
    return matches_pattern(pattern, label);
  };
  if (pattern.empty() || std::ranges::any_of(evaluation.confusion.labels, matches)) return;
  print_notice(
      fmt::format("no label matches {}; * stands for any text, as in '*-PER'", quote(pattern)));
}

/// Scores near zero are more often the wrong column than a bad model.
void note_foreign_labels(const Evaluation& evaluation) {
  std::size_t foreign = 0;
  for (const SpanCounts& label : evaluation.confusion.totals) {
    foreign += label.gold == 0 ? label.predicted : 0;
  }
  if (foreign * 2 <= evaluation.scores.tokens) return;
  print_notice(
      "most predicted labels never occur among the gold ones; if the gold labels are in another "
      "column, choose it with --label-column");
}

}  // namespace

void add_strict_flag(CLI::App& command, SpanMode& mode) {
  command.add_flag_callback(
      "--strict", [&mode] { mode = SpanMode::strict; },
      "Count only well-formed spans: a stray I- opens none");
}

void add_svg_option(CLI::App& command, std::string& path, const std::string& help) {
  // Taken for a flag, the option would swallow the corpus's name, and the drawing would replace it.
  const auto check = [](const std::string& name) -> std::string {
    const bool fits = name == "-" || extension_of(name) == ".svg";
    return fits ? "" : "give the file to write, with a name that ends in .svg";
  };
  command.add_option("--svg", path, help)->check(check)->type_name("FILE");
}

void ReportFlags::add_to(CLI::App& command) {
  command.add_flag("--json", json_, "Print everything as one line of JSON");
  add_strict_flag(command, mode_);
  command.add_flag("--many-to-one", many_to_one_,
                   "Read each predicted label as the gold label that it meets most often");
  command.add_flag("--confusion", confusion_, "Print the confusion matrix");
  command.add_flag("--normalize", normalize_, "Give the matrix in shares of each row, not counts");
  add_svg_option(command, svg_, "Draw the confusion matrix");
  command.add_option("--errors", error_limit_, "List the first N wrong tokens in context")
      ->type_name("N");
  command.add_option("--gold", gold_, "List errors with this gold label, such as 'B-*'")
      ->type_name("PATTERN");
  command.add_option("--guess", guess_, "List errors with this predicted label")
      ->type_name("PATTERN");
}

EvaluationOptions ReportFlags::options() const {
  return {.mode = mode_,
          .many_to_one = many_to_one_,
          .errors = {.gold = gold_.empty() ? "*" : gold_,
                     .predicted = guess_.empty() ? "*" : guess_,
                     .limit = lists_errors() ? error_limit_.value_or(default_error_limit) : 0}};
}

void ReportFlags::print(const Evaluation& evaluation, const std::string& summary) const {
  note_unmatched(evaluation, gold_);
  note_unmatched(evaluation, guess_);
  note_foreign_labels(evaluation);
  const ConfusionScale scale = normalize_ ? ConfusionScale::rows : ConfusionScale::counts;
  if (!svg_.empty()) write_file(svg_, confusion_svg(evaluation.confusion, scale));
  if (svg_ == "-") return;
  if (json_) return write_file("-", evaluation_json(evaluation, scale));
  std::string text = summary;
  if (confusion_ || (normalize_ && svg_.empty())) {
    text += '\n' + confusion_text(evaluation.confusion, scale);
  }
  if (lists_errors()) text += '\n' + errors_text(evaluation);
  write_file("-", text);
}

}  // namespace trellis::cli
