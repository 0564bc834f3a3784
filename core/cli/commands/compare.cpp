#include <trellis/eval/reports.hpp>

#include <memory>

#include "../options/model_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct CompareCommand {
  std::vector<std::string> paths;  ///< The models, and last the corpus.
  bool json = false;
  CompareRequest request;
  ReadFlags reading;

  void run() const {
    std::vector<NamedModel> models;
    for (const std::string& path : std::span(paths).first(paths.size() - 1)) {
      models.push_back({path, open_model(path)});
    }
    const Comparison comparison =
        request.run(models, corpus_reader(std::span(paths).last(1), reading), reading.options);
    write_file("-", json ? comparison_json(comparison) : comparison_text(comparison));
  }
};

}  // namespace

void add_compare(CLI::App& app) {
  const auto compare = std::make_shared<CompareCommand>();
  CLI::App& command =
      *app.add_subcommand("compare", "Set models and decoders side by side on labelled data");
  command.add_option("FILES", compare->paths, "One or more models, and then a labelled corpus")
      ->required()
      ->type_name("");
  command.add_flag("--json", compare->json, "Print everything as one line of JSON");
  add_flags_of(command, compare->request);
  compare->reading.add_to(command);
  command.footer(
      "Examples:\n"
      "  trellis compare crf.trellis memm.trellis test.txt\n"
      "  trellis compare crf.trellis test.txt --beam 2,8 --differences 5");
  command.callback([compare] { compare->run(); });
}

}  // namespace trellis::cli
