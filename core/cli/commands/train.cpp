#include <trellis/api/training.hpp>
#include <trellis/base/format.hpp>
#include <trellis/train/cross_validation.hpp>
#include <trellis/train/learners/learner.hpp>

#include <iostream>

#include "../files/files.hpp"
#include "../options/model_options.hpp"
#include "../training_run.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct TrainCommand {
  std::vector<std::string> files;
  std::vector<std::string> dev;
  int folds = 0;
  std::string resume;
  TrainingRun run;
  Training training;
  ReadFlags reading;
};

void check_destinations(const TrainCommand& command) {
  if (command.run.destination.empty() && command.folds == 0) {
    throw Error("say where the model goes, with -o MODEL");
  }
  if (!command.run.checkpoint.empty() && !command.run.destination.empty() &&
      is_same_path(command.run.checkpoint, command.run.destination)) {
    throw Error("the checkpoint needs a file of its own");
  }
  for (const std::string& path : {command.run.destination, command.run.checkpoint}) {
    if (!path.empty()) check_writable(path);
  }
}

void run_folds(const TrainCommand& command, const Corpus& corpus, const TrainOptions& options) {
  const auto report = [&](const FoldScore& fold) {
    command.run.say(fmt::format("fold {} of {} is done", fold.fold, command.folds));
  };
  std::cout << cross_validation_text(
      cross_validate(corpus, options, command.folds, report, print_notice));
}

std::string read_checkpoint(const TrainCommand& command) {
  if (command.resume.empty()) return "";
  const bool is_renewed = is_same_path(command.resume, command.run.checkpoint);
  return is_renewed ? peek_file(command.resume) : read_model_file(command.resume);
}

void run_train(TrainCommand& command) {
  check_destinations(command);
  if (command.run.is_quiet) command.reading.options.summary = {};
  Training& training = command.training;
  const std::string checkpoint = read_checkpoint(command);
  upgrade_for_checkpoint(checkpoint, training.options);
  const ReadOptions& reading = command.reading.options;
  Corpus corpus = training.read(corpus_reader(command.files, command.reading), reading);
  const Corpus whole = command.folds > 0 ? corpus : Corpus();
  Corpus held_out = training.hold_out(corpus, corpus_reader(command.dev, command.reading), reading);
  if (training.needs_shipped_base(corpus)) supply_shipped_base(training.base);
  while (training.choose(corpus, command.run.is_quiet ? Notice() : reading.notice)) {
  }
  if (command.folds > 0) run_folds(command, whole, training.options);
  if (command.run.destination.empty()) return;

  auto trainer = training.start(std::move(corpus), std::move(held_out), reading.notice);
  if (!command.run.checkpoint.empty() && !trainer->has_checkpoints()) Learner::refuse_checkpoints();
  if (!command.resume.empty()) trainer->resume(checkpoint, command.resume);
  command.run.to_end(*trainer);
  const Model model = training.finish(*trainer);
  const bool is_finished = trainer->is_finished();
  trainer.reset();  // The model's file can then be made in its memory.
  command.run.write(model, !is_finished);
}

}  // namespace

void add_train(CLI::App& app) {
  const auto flags = std::make_shared<TrainCommand>();
  CLI::App& command = *app.add_subcommand("train", "Learn a model from a corpus");
  command.add_option("FILE", flags->files, "Corpus files")->required();
  command.add_option("-o", flags->run.destination, "The model file to write")->type_name("MODEL");
  command
      .add_option("--dev", flags->dev, "Held-out data, scored after each epoch for early stopping")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command
      .add_option("--folds", flags->folds,
                  "Print the scores of K-fold cross-validation; -o is then optional")
      ->type_name("K")
      ->check(CLI::Range(2, 1000));
  command
      .add_option("--checkpoint", flags->run.checkpoint,
                  "Save the state of training after each epoch, and on Ctrl-C")
      ->type_name("FILE");
  command
      .add_option("--resume", flags->resume,
                  "Go on from a checkpoint; --epochs counts its epochs too")
      ->type_name("FILE");
  command.add_flag("-q,--quiet", flags->run.is_quiet, "Show no progress");
  add_flags_of(command, flags->training, "Learning");
  flags->reading.add_to(command);
  command.footer("Example:\n  trellis train train.conll --dev dev.conll -o ner.trellis");
  command.callback([flags] { run_train(*flags); });
}

}  // namespace trellis::cli
