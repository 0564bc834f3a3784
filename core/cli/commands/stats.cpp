#include <trellis/api/corpora.hpp>

#include <memory>

#include "../files/files.hpp"
#include "../options/read_options.hpp"
#include "../options/report_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct StatsCommand {
  std::vector<std::string> paths;
  bool json = false;
  bool by_label = false;
  std::string svg;
  ReadFlags reading;

  void run() const {
    const StatsReport report = report_statistics(read_corpus(paths, reading), by_label);
    if (!svg.empty()) write_file(svg, report.svg);
    if (svg != "-") write_file("-", json ? report.json : report.text);
  }
};

}  // namespace

void add_stats(CLI::App& app) {
  const auto stats = std::make_shared<StatsCommand>();
  CLI::App& command = *app.add_subcommand(
      "stats", "Count a corpus's labels or span types, with an example of each");
  command.add_option("FILE", stats->paths, "Labelled corpora, counted together")
      ->required()
      ->type_name("");
  command.add_flag("--json", stats->json, "Print everything as one line of JSON");
  command.add_flag("--labels", stats->by_label,
                   "List labels such as B-PER, not span types such as PER");
  add_svg_option(command, stats->svg, "Draw the histogram");
  stats->reading.add_to(command);
  command.footer("Example:\n  trellis stats train.conllu --label-column xpos");
  command.callback([stats] { stats->run(); });
}

}  // namespace trellis::cli
