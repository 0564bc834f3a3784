#include <unistd.h>
#include <trellis/api/row_tagging.hpp>
#include <trellis/eval/reports.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "../files/guard.hpp"
#include "../options/model_options.hpp"
#include "../sentence_pipeline.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct TagFlags {
  std::string model;
  std::vector<std::string> files;
  std::string destination = "-";
  int threads = 0;
  std::string text_column;
  TagRequest request;
  ReadFlags reading;
};

void tag_rows(const TagFlags& flags, const std::shared_ptr<const Model>& model, int threads) {
  guard_inputs(or_standard_input(flags.files));
  OutputFile output(flags.destination);
  RowTagger tagger(model, {flags.text_column, flags.request, flags.reading.options, threads},
                   [&output](std::string_view text) { output.write(text); });
  for (const std::string& path : or_standard_input(flags.files)) {
    tagger.run(open_input(path, flags.reading.encoding, [&tagger] { tagger.flush(); }),
               input_name(path));
  }
  tagger.finish();
  output.commit();
}

void run_tag(TagFlags& flags) {
  const auto model = open_model(flags.model);
  // Reading takes turns, so more threads than this would only wait.
  const int threads = flags.threads > 0
                          ? flags.threads
                          : std::clamp<int>(std::thread::hardware_concurrency(), 1, 8);
  if (!flags.text_column.empty()) return tag_rows(flags, model, threads);
  flags.request.is_saved = writes_to_file(flags.destination);
  if (flags.destination == "-" && isatty(STDOUT_FILENO) != 0) {
    flags.request.output = flags.request.output.value_or(Output::pretty);
    flags.request.colour = std::getenv("NO_COLOR") == nullptr;
  }
  const auto first = std::make_shared<TagWriter>(model, flags.request, print_notice);
  const bool has_solver = first->documents().has_solver();
  guard_inputs(or_standard_input(flags.files));
  OutputFile output(flags.destination);
  SentencePipeline pipeline(output, has_solver ? 1 : threads, [&] {
    return std::bind_front(&TagWriter::add,
                           has_solver ? first : std::make_shared<TagWriter>(model, flags.request));
  });
  flags.reading.options = reading_for(*model, flags.reading.options);
  for (const std::string& path : or_standard_input(flags.files)) {
    const std::string name = input_name(path);
    pipeline.run(*flags.reading.open_for_tagging(path, [&] { pipeline.flush(); }), name);
    first->end_file(name, [&](std::string_view text) { output.write(text); });
  }
  if (has_solver) std::cerr << rule_text(first->documents().report());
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
  command
      .add_option(
          "--text-column", flags->text_column,
          "Tag this column of a table or of JSON Lines, and give each row back with its spans")
      ->type_name("NAME");
  add_flags_of(command, flags->request);
  add_threads_option(command, flags->threads, "Threads (default: one for each core, up to 8)");
  flags->reading.add_to(command);
  command.footer("Example:\n  echo 'Ana moved to Oslo.' | trellis tag en-ner --output json");
  command.callback([flags] { run_tag(*flags); });
}

}  // namespace trellis::cli
