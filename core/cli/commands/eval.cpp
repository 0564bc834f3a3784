#include <trellis/eval/reports.hpp>

#include <memory>

#include "../options/model_options.hpp"
#include "../options/report_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct EvalCommand {
  std::string model_path;
  std::vector<std::string> paths;
  EvalRequest request;
  ReadFlags reading;
  ReportFlags report;

  void run() const {
    const Evaluation evaluation =
        request.run(open_model(model_path), corpus_reader(paths, reading), reading.options);
    report.print(evaluation, request.scoring, evaluation_text(evaluation));
  }
};

}  // namespace

void add_eval(CLI::App& app) {
  const auto eval = std::make_shared<EvalCommand>();
  CLI::App& command =
      *app.add_subcommand("eval", "Score a model on labelled data, and show its errors");
  command.add_option("MODEL", eval->model_path, "A .trellis file")->required()->type_name("");
  command.add_option("FILE", eval->paths, "Labelled corpora, scored together")
      ->required()
      ->type_name("");
  eval->report.add_to(command);
  add_flags_of(command, eval->request);
  eval->reading.add_to(command);
  command.footer(
      "Examples:\n"
      "  trellis eval ner.trellis test.txt\n"
      "  trellis eval ner.trellis test.txt --gold 'B-*' --guess O --errors 50");
  command.callback([eval] { eval->run(); });
}

}  // namespace trellis::cli
