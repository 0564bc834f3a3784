#include <trellis/base/format.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/text_table.hpp>
#include <trellis/train/cross_validation.hpp>
#include <trellis/train/learners/learner.hpp>
#include <trellis/train/trainer.hpp>

#include <csignal>
#include <filesystem>
#include <iostream>

#include "../files/files.hpp"
#include "../options/model_options.hpp"
#include "../options/train_flags.hpp"
#include "../progress.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct TrainCommand {
  std::vector<std::string> files;
  std::string destination;
  std::vector<std::string> dev;
  std::size_t hold_out_last = 0;
  int folds = 0;
  std::string checkpoint;
  std::string resume;
  std::vector<std::string> card;
  bool is_quiet = false;
  TrainFlags training;
  ReadFlags reading;

  void say(const std::string& line) const {
    if (!is_quiet) std::cerr << line + '\n';
  }
};

volatile std::sig_atomic_t interrupted = 0;

// The first Ctrl-C stops training and keeps the model. A second ends the program at once.
void note_interrupt(int /*signal*/) {
  interrupted = 1;
  std::signal(SIGINT, SIG_DFL);
}

void check_destinations(const TrainCommand& command) {
  if (command.destination.empty() && command.folds == 0) {
    throw Error("say where the model goes, with -o MODEL");
  }
  if (!command.checkpoint.empty() && !command.destination.empty() &&
      is_same_path(command.checkpoint, command.destination)) {
    throw Error("the checkpoint needs a file of its own");
  }
  for (const std::string& path : {command.destination, command.checkpoint}) {
    if (path.empty()) continue;
    check_not_input(path, command.files);
    check_not_input(path, command.dev);
    check_not_input(path, command.training.input_paths());
    check_writable(path);
  }
}

TrainOptions checked_options(const TrainCommand& command) {
  TrainOptions options = command.training.options();
  options.tokenizer = command.reading.options.tokenizer;
  options.sentences = command.reading.options.sentences.value_or(SentenceRule::automatic);
  check_options(options);
  if (!command.checkpoint.empty() &&
      (options.model == ModelKind::hmm || options.optimizer == OptimizerKind::lbfgs)) {
    Learner::refuse_checkpoints();
  }
  return options;
}

Corpus read_training_data(const TrainCommand& command, const TrainOptions& options) {
  ReadFlags flags = command.reading;
  if (uses_baum_welch(options)) {
    flags.options.needs_labels = false;
    if (options.init && !flags.options.tokenizer) {
      flags.options.tokenizer = options.init->text.tokenizer;
    }
  }
  return read_corpus(command.files, flags);
}

Corpus read_held_out(const TrainCommand& command, Corpus& corpus) {
  const std::size_t size = corpus.sentences.size();
  if (command.hold_out_last > 0) {
    return take_sentences(corpus, size - std::min(size, command.hold_out_last), size);
  }
  ReadFlags flags = command.reading;
  if (!corpus.layout.label_column.empty()) flags.options.remembered = corpus.layout;
  if (corpus.tokenizer) flags.options.tokenizer = corpus.tokenizer;
  return read_corpus(command.dev, flags);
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
  std::signal(SIGINT, note_interrupt);
  for (std::size_t saved = trainer.passes().size(); interrupted == 0 && !trainer.is_finished();) {
    trainer.step();
    progress.update();
    if (std::exchange(saved, trainer.passes().size()) < trainer.passes().size()) save_checkpoint();
  }
  if (interrupted != 0) save_checkpoint();
}

void write_model(const TrainCommand& command, Trainer& trainer) {
  if (trainer.passes().empty() && std::filesystem::exists(command.destination)) {
    throw Error({command.destination},
                "stopped before a pass had ended, so this model was left as it was");
  }

  Model model = trainer.model();
  apply_card(command.card, model.card);
  const std::string bytes = save_model(model);
  write_file(command.destination, bytes);
  const std::string_view score = model.card.get(held_out_score_key);
  command.say(fmt::format(
      "{}{}: {}{}{}", interrupted != 0 ? "Stopped. Wrote the best model so far to " : "Wrote ",
      command.destination, counted(bytes.size(), "byte"), score.empty() ? "" : "; ", score));
}

void run_train(const TrainCommand& command) {
  check_destinations(command);
  TrainOptions options = checked_options(command);
  Card card;
  apply_card(command.card, card);  // A malformed entry fails before any work is done.
  Corpus corpus = read_training_data(command, options);
  if (command.folds > 0) run_folds(command, corpus, options);
  if (command.destination.empty()) return;

  Corpus held_out = read_held_out(command, corpus);
  Trainer trainer(std::move(corpus), std::move(held_out), std::move(options), print_notice);
  if (!command.resume.empty()) trainer.resume(read_file(command.resume), command.resume);
  command.say(describe_task(trainer));
  run_to_end(command, trainer);
  write_model(command, trainer);
  if (interrupted != 0) throw CLI::RuntimeError(128 + SIGINT);
}

}  // namespace

void add_train(CLI::App& app) {
  const auto flags = std::make_shared<TrainCommand>();
  CLI::App& command = *app.add_subcommand("train", "Learn a model from a corpus");
  command.add_option("FILE", flags->files, "Corpus files")->required();
  command.add_option("-o", flags->destination, "The model file to write")->type_name("MODEL");
  auto* dev = command
                  .add_option("--dev", flags->dev,
                              "Held-out data, scored after each pass for early stopping")
                  ->type_name("FILE")
                  ->allow_extra_args(false);
  command
      .add_option("--hold-out-last", flags->hold_out_last,
                  "Hold out the last N sentences in its place")
      ->type_name("N")
      ->check(CLI::Range(1, INT32_MAX).description(""))
      ->excludes(dev);
  command
      .add_option("--folds", flags->folds,
                  "Print the scores of K-fold cross-validation; -o is then optional")
      ->type_name("K")
      ->check(CLI::Range(2, 1000));
  command
      .add_option("--checkpoint", flags->checkpoint,
                  "Save the state of training after each pass, and on Ctrl-C")
      ->type_name("FILE");
  command
      .add_option("--resume", flags->resume,
                  "Go on from a checkpoint; --epochs counts its passes too")
      ->type_name("FILE");
  add_card_option(command, flags->card);
  command.add_flag("-q,--quiet", flags->is_quiet, "Show no progress");
  flags->training.add_to(command);
  flags->reading.add_to(command);
  command.footer("Example:\n  trellis train train.conll --dev dev.conll -o ner.trellis");
  command.callback([flags] { run_train(*flags); });
}

}  // namespace trellis::cli
