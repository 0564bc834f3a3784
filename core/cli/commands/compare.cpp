#include <trellis/base/limits.hpp>
#include <trellis/eval/comparison.hpp>
#include <trellis/eval/reports.hpp>

#include <algorithm>
#include <memory>

#include "../files/files.hpp"
#include "../options/model_options.hpp"
#include "../options/report_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct CompareCommand {
  std::vector<std::string> paths;  ///< The models, and last the corpus.
  std::vector<std::string> decoder_names{"greedy", "beam", "viterbi"};
  std::vector<int> widths;
  bool json = false;
  ComparisonOptions options;
  ReadFlags reading;

  std::vector<DecoderOptions> decoders() const {
    std::vector<std::string> names = decoder_names;
    if (!widths.empty() && std::ranges::count(names, "beam") == 0) names.emplace_back("beam");
    std::vector<DecoderOptions> chosen;
    for (const std::string& name : names) {
      full_catalog().make_decoder({name});  // A wrong name fails before any work is done.
      if (name != "beam" || widths.empty()) {
        chosen.push_back({name});
      } else {
        for (const int width : widths) chosen.push_back({name, width});
      }
    }
    return chosen;
  }

  void run(const CLI::App& command) {
    if (paths.size() < 2) throw Error("compare needs one or more models, and then a labelled file");
    if (!options.rules.empty() && command.count("--decoder") == 0) decoder_names = {"bp", "dual"};
    options.decoders = decoders();
    std::vector<NamedModel> models;
    for (const std::string& path : std::span(paths).first(paths.size() - 1)) {
      models.push_back({path, open_model(path)});
    }
    const Corpus gold =
        read_corpus(std::span(paths).last(1), reading_for(*models[0].model, reading, command));
    const Comparison comparison = compare_models(models, gold, options);
    write_file("-", json ? comparison_json(comparison) : comparison_text(comparison));
  }
};

}  // namespace

void add_compare(CLI::App& app) {
  const auto compare = std::make_shared<CompareCommand>();
  ComparisonOptions& options = compare->options;
  CLI::App& command =
      *app.add_subcommand("compare", "Set models and decoders side by side on labelled data");
  command.add_option("FILES", compare->paths, "One or more models, and then a labelled corpus")
      ->required()
      ->type_name("");
  command.add_flag("--json", compare->json, "Print everything as one line of JSON");
  add_strict_flag(command, options.mode);
  command
      .add_option("--differences", options.listed_differences,
                  "List the first N sentences on which they disagree")
      ->type_name("N");
  command
      .add_option("--decoder,--decoders", compare->decoder_names,
                  "The decoders (default: greedy,beam,viterbi; with a rule, bp,dual)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...");
  command.add_option("--beam", compare->widths, "The beam's widths (default: 4)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::Range(1, limits::beam_width))
      ->type_name("N,...");
  add_constraints_flag(command, options.constraints);
  add_rule_option(command, options.rules);
  compare->reading.add_to(command);
  command.footer(
      "Examples:\n"
      "  trellis compare crf.trellis memm.trellis test.txt\n"
      "  trellis compare crf.trellis test.txt --beam 2,8 --differences 5");
  command.callback([compare, &command] { compare->run(command); });
}

}  // namespace trellis::cli
