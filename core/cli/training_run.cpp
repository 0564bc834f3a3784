#include "training_run.hpp"

#include <CLI/CLI.hpp>
#include <trellis/base/format.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/text_table.hpp>

#include <iostream>
#include <utility>

#include "files/files.hpp"
#include "files/home.hpp"
#include "files/signals.hpp"
#include "progress.hpp"

namespace trellis::cli {
namespace {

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

}  // namespace

void TrainingRun::say(const std::string& line) const {
  if (!is_quiet) std::cerr << line + '\n';
}

void TrainingRun::to_end(Trainer& trainer) const {
  const auto save_checkpoint = [&] {
    if (!checkpoint.empty()) write_file(checkpoint, trainer.checkpoint());
  };
  say(describe_task(trainer));
  Progress progress(trainer, is_quiet);
  defer_stop_signals();
  for (std::size_t saved = trainer.passes().size(); stop_signal() == 0 && !trainer.is_finished();) {
    trainer.step();
    progress.update();
    if (std::exchange(saved, trainer.passes().size()) < trainer.passes().size()) save_checkpoint();
  }
  if (stop_signal() != 0) save_checkpoint();
}

void TrainingRun::write(const Model& model, bool is_unfinished) const {
  const std::string path = is_unfinished ? path_for_unfinished(destination) : destination;
  const std::string bytes = save_model(model);
  write_file(path, bytes);
  const std::string_view score = model.card.get(held_out_score_key);
  const std::string news = fmt::format("{}: {}{}{}", path, counted(bytes.size(), "byte"),
                                       score.empty() ? "" : "; ", score);
  if (is_unfinished) {
    std::cerr << fmt::format("Stopped. Wrote the best model so far to {}\n", news);
  } else {
    say("Wrote " + news);
  }
  if (stop_signal() != 0) throw CLI::RuntimeError(128 + stop_signal());
}

void supply_shipped_base(BaseChoice& choice) {
  const auto path = find_shipped(fmt::format("models/{}.trellis", BaseChoice::shipped_name));
  if (path) choice.supply(read_model_file(path->string()));
}

}  // namespace trellis::cli
