#include <trellis/api/distilling.hpp>
#include <trellis/base/format.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <iostream>

#include "../files/files.hpp"
#include "../files/signals.hpp"
#include "../options/model_options.hpp"
#include "../training_run.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct DistilCommand {
  std::vector<std::string> texts;
  std::vector<std::string> labelled;
  std::vector<std::string> dev;
  TrainingRun run;
  Distillation distillation;
  ReadFlags reading;
};

Corpus read_text(const DistilCommand& command) {
  const auto source = [&](ReadOptions options) {
    options.assumes_text = std::ranges::all_of(command.texts, is_taken_for_text);
    return corpus_reader(command.texts, command.reading)(options);
  };
  return command.distillation.read_text(source, command.reading.options);
}

void distil_base(DistilCommand& command, Corpus text) {
  refuse_if(!command.labelled.empty() || !command.dev.empty(),
            "this teacher has no labels to teach; first give it to `trellis train --base`, with "
            "your labelled data");
  command.run.say(fmt::format("The teacher has no labels, so the student is a base. {} of text",
                              counted(text.token_count(), "token")));
  const auto student = command.distillation.start_base(std::move(text));
  defer_stop_signals();
  bool has_more = true;
  for (std::size_t shown = 0; has_more && stop_signal() == 0;) {
    has_more = student->step();
    if (shown == student->errors().size()) continue;
    command.run.say(fmt::format("pass {} of {}  variance missed {}%", shown + 1, student->epochs(),
                                percent(student->errors()[shown])));
    ++shown;
  }
  command.run.write(command.distillation.finish(*student), has_more);
}

void distil_tagger(DistilCommand& command, Corpus text) {
  constexpr std::size_t sentences_in_report = 10'240;
  const auto report = [&](std::size_t done, std::size_t all) {
    if (done % sentences_in_report != 0 && done < all) return;
    command.run.say(
        fmt::format("The teacher has labelled {} of {}", done, counted(all, "sentence")));
  };
  const auto trainer =
      command.distillation.start(std::move(text), {corpus_reader(command.labelled, command.reading),
                                                   corpus_reader(command.dev, command.reading),
                                                   command.reading.options, report});
  command.run.to_end(*trainer);
  command.run.write(command.distillation.finish(*trainer), !trainer->is_finished());
}

void run_distil(DistilCommand& command) {
  check_writable(command.run.destination);
  if (command.run.is_quiet) command.reading.options.summary = {};
  Distillation& distillation = command.distillation;
  distillation.teacher = open_model(distillation.teacher_file);
  Corpus text = read_text(command);
  if (distillation.needs_shipped_base(text)) supply_shipped_base(distillation.student.base);
  (distillation.makes_base() ? distil_base : distil_tagger)(command, std::move(text));
}

}  // namespace

void add_distil(CLI::App& app) {
  const auto flags = std::make_shared<DistilCommand>();
  CLI::App& command =
      *app.add_subcommand("distil", "Have a large model teach a small one, on raw text");
  command.alias("distill");
  command.add_option("TEACHER", flags->distillation.teacher_file, "The large model")->required();
  command.add_option("TEXT", flags->texts, "Text like that which the student will meet")
      ->required();
  command.add_option("-o", flags->run.destination, "The student's file")
      ->type_name("MODEL")
      ->required();
  command.add_option("--labelled", flags->labelled, "Real labels, to learn from too")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command
      .add_option("--dev", flags->dev, "Held-out data, scored after each epoch for early stopping")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_flag("-q,--quiet", flags->run.is_quiet, "Show no progress");
  add_flags_of(command, flags->distillation, "The student");
  flags->reading.add_to(command);
  command.footer(
      "Example:\n  trellis distil teacher.trellis raw.txt --labelled train.conll -o small.trellis");
  command.callback([flags] { run_distil(*flags); });
}

}  // namespace trellis::cli
