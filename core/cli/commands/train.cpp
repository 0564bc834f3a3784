#include <trellis/api/training.hpp>
#include <trellis/base/format.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/text_table.hpp>
#include <trellis/train/cross_validation.hpp>
#include <trellis/train/learners/learner.hpp>

#include <iostream>

#include "../files/files.hpp"
#include "../files/signals.hpp"
#include "../options/model_options.hpp"
#include "../progress.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct TrainCommand {
  std::vector<std::string> files;
  std::string destination;
  std::vector<std::string> dev;
  int folds = 0;
  std::string checkpoint;
  std::string resume;
  bool is_quiet = false;
  Training training;
  ReadFlags reading;

  void say(const std::string& line) const {
    if (!is_quiet) std::cerr << line + '\n';
  }
};

void check_destinations(const TrainCommand& command) {
  if (command.destination.empty() && command.folds == 0) {
    throw Error("say where the model goes, with -o MODEL");
  }
  if (!command.checkpoint.empty() && !command.destination.empty() &&
      is_same_path(command.checkpoint, command.destination)) {
    throw Error("the checkpoint needs a file of its own");
  }
  for (const std::string& path : {command.destination, command.checkpoint}) {
    if (!path.empty()) check_writable(path);
  }
}

void run_folds(const TrainCommand& command, const Corpus& corpus, const TrainOptions& options) {
  const auto report = [&](const FoldScore& fold) {
    command.say(fmt::format("fold {} of {} is done", fold.fold, command.folds));
  };
  std::cout << cross_validation_text(
      cross_validate(corpus, options, command.folds, report, print_notice));
}

std::string describe_task(const Trainer& trainer) {
  const Model& outline = trainer.outline();
  return fmt::format(
      "{}, {}, {}{}; raw text will be cut by the tokenizer {}",
      counted(trainer.corpus().sentences.size(), "sentence"),
      counted(trainer.corpus().token_count(), "token"), counted(outline.labels.size(), "label"),
      outline.has_spans() ? fmt::format(" in the scheme {}", scheme_names[outline.labels.scheme()])
                          : "",
      tokenizer_names[outline.text.tokenizer]);
}

void run_to_end(const TrainCommand& command, Trainer& trainer) {
  const auto save_checkpoint = [&] {
    if (!command.checkpoint.empty()) write_file(command.checkpoint, trainer.checkpoint());
  };
  Progress progress(trainer, command.is_quiet);
  defer_stop_signals();
  for (std::size_t saved = trainer.passes().size(); stop_signal() == 0 && !trainer.is_finished();) {
    trainer.step();
    progress.update();
    if (std::exchange(saved, trainer.passes().size()) < trainer.passes().size()) save_checkpoint();
  }
  if (stop_signal() != 0) save_checkpoint();
}

void write_model(const TrainCommand& command, Trainer& trainer) {
  const bool is_stopped = !trainer.is_finished();
  const std::string path =
      is_stopped ? path_for_unfinished(command.destination) : command.destination;
  const Model model = command.training.finish(trainer);
  const std::string bytes = save_model(model);
  write_file(path, bytes);
  const std::string_view score = model.card.get(held_out_score_key);
  const std::string news = fmt::format("{}: {}{}{}", path, counted(bytes.size(), "byte"),
                                       score.empty() ? "" : "; ", score);
  if (is_stopped) {
    std::cerr << fmt::format("Stopped. Wrote the best model so far to {}\n", news);
  } else {
    command.say("Wrote " + news);
  }
}

std::string read_checkpoint(const TrainCommand& command) {
  if (command.resume.empty()) return "";
  const bool is_renewed = is_same_path(command.resume, command.checkpoint);
  return is_renewed ? peek_file(command.resume) : read_model_file(command.resume);
}

void run_train(TrainCommand& command) {
  check_destinations(command);
  if (command.is_quiet) command.reading.options.summary = {};
  Training& training = command.training;
  Corpus corpus =
      training.read(corpus_reader(command.files, command.reading), command.reading.options);
  if (command.folds > 0) run_folds(command, corpus, training.options);
  if (command.destination.empty()) return;

  const std::string checkpoint = read_checkpoint(command);
  upgrade_for_checkpoint(checkpoint, training.options);
  const auto started = training.start(
      std::move(corpus), corpus_reader(command.dev, command.reading), command.reading.options);
  Trainer& trainer = *started;
  if (!command.checkpoint.empty() && !trainer.has_checkpoints()) Learner::refuse_checkpoints();
  if (!command.resume.empty()) trainer.resume(checkpoint, command.resume);
  command.say(describe_task(trainer));
  run_to_end(command, trainer);
  write_model(command, trainer);
  if (stop_signal() != 0) throw CLI::RuntimeError(128 + stop_signal());
}

}  // namespace

void add_train(CLI::App& app) {
  const auto flags = std::make_shared<TrainCommand>();
  CLI::App& command = *app.add_subcommand("train", "Learn a model from a corpus");
  command.add_option("FILE", flags->files, "Corpus files")->required();
  command.add_option("-o", flags->destination, "The model file to write")->type_name("MODEL");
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
      .add_option("--checkpoint", flags->checkpoint,
                  "Save the state of training after each epoch, and on Ctrl-C")
      ->type_name("FILE");
  command
      .add_option("--resume", flags->resume,
                  "Go on from a checkpoint; --epochs counts its epochs too")
      ->type_name("FILE");
  command.add_flag("-q,--quiet", flags->is_quiet, "Show no progress");
  add_flags_of(command, flags->training, "Learning");
  flags->reading.add_to(command);
  command.footer("Example:\n  trellis train train.conll --dev dev.conll -o ner.trellis");
  command.callback([flags] { run_train(*flags); });
}

}  // namespace trellis::cli
