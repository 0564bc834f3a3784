#include <trellis/eval/reports.hpp>

#include <memory>

#include "../options/model_options.hpp"
#include "../options/report_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct ScoreCommand {
  std::string path = "-";
  std::string predicted_path;
  ScoreRequest request;
  bool is_raw = false;
  bool is_full = false;
  ReadFlags reading;
  ReportFlags report;

  Evaluation evaluate() const {
    if (!predicted_path.empty()) {
      return request.run(corpus_reader({&path, 1}, reading),
                         corpus_reader({&predicted_path, 1}, reading), reading.options);
    }
    return request.run(read_prediction_file(open_input(path, reading.encoding), input_name(path),
                                            reading.options, request.predicted_column),
                       print_notice);
  }

  void run() const {
    const Evaluation evaluation = evaluate();
    report.print(evaluation, request.scoring,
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
  add_flags_of(command, score->request);
  score->reading.add_to(command);
  command.footer(
      "Examples:\n"
      "  trellis score < output.txt\n"
      "  trellis score gold.conllu predicted.conllu --full --errors 10");
  command.callback([score] { score->run(); });
}

}  // namespace trellis::cli
