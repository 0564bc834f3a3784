#include <trellis/eval/reports/model_reports.hpp>
#include <trellis/features/presets.hpp>

#include <algorithm>
#include <iostream>

#include "../options/model_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct InspectFlags {
  std::string model;
  std::string preset;
  std::size_t top = 5;
  bool only_template = false;
  bool json = false;
};

void run_inspect(InspectFlags& flags) {
  if (std::ranges::count(preset_names.names, flags.model) > 0) flags.preset = flags.model;
  if (!flags.preset.empty()) return write_file("-", preset_text(preset_names.parse(flags.preset)));
  if (flags.model.empty()) throw Error("name a model file, or a preset with --features");
  const auto model = open_model(flags.model, ModelUse::only_file);
  const Inspection inspection = inspect(*model, flags.top);
  if (flags.only_template) {
    std::cout << inspection.template_text;
  } else {
    std::cout << (flags.json ? inspection_json(*model, inspection)
                             : inspection_text(*model, inspection));
  }
}

}  // namespace

void add_inspect(CLI::App& app) {
  const auto flags = std::make_shared<InspectFlags>();
  CLI::App& command = *app.add_subcommand(
      "inspect", "Show a model's card, transitions and top features, or a preset's template");
  auto* model = command.add_option("MODEL", flags->model, "A model file");
  command
      .add_option("--features", flags->preset,
                  "Print a preset as a template: " + preset_names.list())
      ->excludes(model);
  command.add_option("--top", flags->top, "Features to list for each label")
      ->type_name("N")
      ->capture_default_str();
  auto* only_template =
      command.add_flag("--template", flags->only_template, "Print only the model's template");
  command.add_flag("--json", flags->json, "Print JSON")->excludes(only_template);
  command.footer(
      "Examples:\n"
      "  trellis inspect ner.trellis --top 10\n"
      "  trellis inspect --features default > features.txt");
  command.callback([flags] { run_inspect(*flags); });
}

}  // namespace trellis::cli
