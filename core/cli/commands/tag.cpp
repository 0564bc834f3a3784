#include <unistd.h>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/eval/reports.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "../files/guard.hpp"
#include "../options/model_options.hpp"
#include "../rule_pipeline.hpp"
#include "../sentence_pipeline.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct TagFlags {
  std::string model;
  std::vector<std::string> files;
  std::string destination = "-";
  std::optional<Output> output;
  bool confidence = false;
  int nbest = 0;
  int threads = 0;
  std::vector<std::string> pins;
  DecodeFlags decoding;
  ReadFlags reading;
};

SentencePipeline::Step tagging_step(const std::shared_ptr<const Model>& model,
                                    const TagOptions& options, int nbest, const Writer& writer) {
  return [tagger = std::make_shared<Tagger>(model), result = Tagging(), &options, nbest, &writer](
             const Sentence& sentence, std::size_t index, std::string& out) mutable {
    const auto write = [&](const Tagging& tagging, int rank) {
      Labelling labelling = tagging.labelling();
      labelling.rank = rank;
      labelling.index = index;
      writer.write(sentence, labelling, out);
    };
    if (nbest == 0) {
      tagger->tag(sentence, options, result);
      return write(result, 0);
    }
    tagger->score(sentence, options.scoring);
    int rank = 0;
    for (const Tagging& tagging : tagger->best(nbest, options.confidence)) write(tagging, ++rank);
  };
}

void run_tag(const TagFlags& flags, const CLI::App& command) {
  TagOptions options = flags.decoding.options();
  if (flags.nbest > 0 && (options.decoder.name != "viterbi" || !flags.decoding.rules.empty())) {
    throw Error("--nbest lists the model's best paths exactly, and takes no rule or other decoder");
  }
  const auto model = open_model(flags.model);
  options.confidence = flags.confidence;
  options.scoring.pins = parse_pins(flags.pins, *model);
  if (flags.confidence && !model->has_probabilities()) {
    print_notice(fmt::format(
        "a {} model's scores are not probabilities, so it gives no confidences", model->kind));
  }

  const bool is_terminal = flags.destination == "-" && isatty(STDOUT_FILENO) != 0;
  const Writer writer(
      model->labels,
      {.format = flags.output.value_or(is_terminal ? Output::pretty : Output::columns),
       .colour = is_terminal && std::getenv("NO_COLOR") == nullptr,
       .conllu_column = model->layout.format == Format::conllu ? model->layout.label_column : ""});
  // Reading takes turns, so more threads than this would only wait.
  const int threads = flags.threads > 0
                          ? flags.threads
                          : std::clamp<int>(std::thread::hardware_concurrency(), 1, 8);
  guard_inputs(or_standard_input(flags.files));
  OutputFile output(flags.destination);
  const ReadFlags reading = reading_for(*model, flags.reading, command);
  const auto run = [&](auto& pipeline) {
    for (const std::string& path : or_standard_input(flags.files)) {
      pipeline.run(*reading.open_for_tagging(path, [&] { pipeline.flush(); }), input_name(path));
    }
  };
  if (needs_rule_tagger(options, flags.decoding.rules)) {
    Tagger tagger(model);
    RuleTagger rule_tagger(tagger, options, flags.decoding.rules);
    RulePipeline pipeline(output, rule_tagger, writer);
    run(pipeline);
    std::cerr << rule_text(rule_tagger.report());
  } else {
    SentencePipeline pipeline(output, threads,
                              [&] { return tagging_step(model, options, flags.nbest, writer); });
    run(pipeline);
  }
  output.commit();
}

}  // namespace

void add_tag(CLI::App& app) {
  const auto flags = std::make_shared<TagFlags>();
  CLI::App& command = *app.add_subcommand("tag", "Label raw text or a corpus");
  command.add_option("MODEL", flags->model, "A model file")->required();
  command.add_option("FILE", flags->files, "Text or corpus files (default: standard input)");
  command.add_option("-o", flags->destination, "Write to this file (default: standard output)")
      ->type_name("FILE");
  add_choice(command, "--output", output_names, flags->output,
             "The format (default: pretty on a terminal, else columns)");
  command.add_flag("--confidence", flags->confidence,
                   "Give the probability of each label and span");
  command.add_option("--nbest", flags->nbest, "List the N best labellings of each sentence")
      ->check(CLI::Range(1, limits::nbest));
  flags->decoding.add_to(command);
  add_pin_option(command, flags->pins);
  add_threads_option(command, flags->threads, "Threads (default: one for each core, up to 8)");
  flags->reading.add_to(command);
  command.footer("Example:\n  echo 'Ana moved to Oslo.' | trellis tag en-ner --output json");
  command.callback([flags, &command] { run_tag(*flags, command); });
}

}  // namespace trellis::cli
