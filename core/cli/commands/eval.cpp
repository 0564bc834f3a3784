#include <trellis/eval/model_evaluation.hpp>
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
  DecodeFlags decoding;
  ReadFlags reading;
  ReportFlags report;

  void run(const CLI::App& command) const {
    const TagOptions tagging = decoding.options();
    const std::shared_ptr<const Model> model = open_model(model_path);
    const Corpus gold = read_corpus(paths, reading_for(*model, reading, command));
    const Evaluation evaluation =
        evaluate_model(model, gold, tagging, report.options(), decoding.rules);
    report.print(evaluation, evaluation_text(evaluation));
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
  eval->decoding.add_to(command);
  eval->reading.add_to(command);
  command.footer(
      "Examples:\n"
      "  trellis eval ner.trellis test.txt\n"
      "  trellis eval ner.trellis test.txt --gold 'B-*' --guess O --errors 50");
  command.callback([eval, &command] { eval->run(command); });
}

}  // namespace trellis::cli
