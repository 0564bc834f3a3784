#include "report_options.hpp"

#include <trellis/eval/reports.hpp>

#include "../files/files.hpp"

namespace trellis::cli {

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
  command.add_flag("--confusion", confusion_, "Print the confusion matrix");
  add_svg_option(command, svg_, "Draw the confusion matrix");
}

void ReportFlags::print(const Evaluation& evaluation, const Scoring& scoring,
                        const std::string& summary) const {
  const ConfusionScale scale = scoring.scale();
  if (!svg_.empty()) write_file(svg_, confusion_svg(evaluation.confusion, scale));
  if (svg_ == "-") return;
  if (json_) return write_file("-", evaluation_json(evaluation, scale));
  std::string text = summary;
  if (confusion_ || (scoring.normalize && svg_.empty())) {
    text += '\n' + confusion_text(evaluation.confusion, scale);
  }
  if (scoring.lists_errors()) text += '\n' + errors_text(evaluation);
  write_file("-", text);
}

}  // namespace trellis::cli
