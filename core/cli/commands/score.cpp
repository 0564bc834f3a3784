#include <trellis/eval/prediction_file.hpp>
#include <trellis/eval/reports.hpp>

#include <memory>

#include "../files/files.hpp"
#include "../options/read_options.hpp"
#include "../options/report_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct ScoreCommand {
  std::string path = "-";
  std::string predicted_path;
  std::string predicted_column;
  std::optional<Scheme> predicted_scheme;
  bool is_raw = false;
  bool is_full = false;
  ReadFlags reading;
  ReportFlags report;

  ScoredCorpora read() const {
    if (predicted_path.empty()) {
      return read_prediction_file(open_input(path, reading.encoding), input_name(path),
                                  reading.options, predicted_column);
    }
    ScoredCorpora both{read_corpus({&path, 1}, reading)};
    ReadFlags predictions = reading;
    // CoNLL-U keeps each kind of label in its own column, but other formats put predictions last.
    if (!predicted_column.empty() || both.gold.layout.format != Format::conllu) {
      predictions.options.label_column = predicted_column;
    }
    both.predicted = read_corpus({&predicted_path, 1}, predictions);
    require_same_words(both.gold, both.predicted);
    return both;
  }

  void run() const {
    const ScoredCorpora both = read();
    const Scheme scheme = predicted_scheme.value_or(scheme_of(both.gold));
    const Evaluation evaluation =
        evaluate(both.gold, paths_of(both.predicted, scheme), report.options());
    report.print(evaluation,
                 is_full ? evaluation_text(evaluation) : conlleval_text(evaluation, is_raw));
  }
};

}  // namespace

void add_score(CLI::App& app) {
  const auto score = std::make_shared<ScoreCommand>();
  CLI::App& command =
      *app.add_subcommand("score", "Score any tool's predictions, as conlleval does");
  command
      .add_option("FILE", score->path,
                  "Rows that end in a gold and a predicted label; standard input by default")
      ->type_name("");
  command
      .add_option("PREDICTIONS", score->predicted_path,
                  "The predictions, if FILE has only gold labels")
      ->type_name("");
  command.add_flag("--full", score->is_full, "Print the report of trellis eval, not conlleval's");
  command.add_flag("-r,--raw", score->is_raw,
                   "Count each token but O as a phrase, as conlleval -r does");
  score->report.add_to(command);
  score->reading.add_to(command);
  command
      .add_option("--predicted-column", score->predicted_column,
                  "The predictions, if not the last column")
      ->type_name("COLUMN")
      ->group("Reading");
  add_choice(command, "--predicted-scheme", scheme_names, score->predicted_scheme,
             "The predictions' scheme, if not gold's")
      ->group("Reading");
  command.footer(
      "Examples:\n"
      "  trellis score < output.txt\n"
      "  trellis score gold.conllu predicted.conllu --full --errors 10");
  command.callback([score] { score->run(); });
}

}  // namespace trellis::cli
