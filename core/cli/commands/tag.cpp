#include <trellis/api/row_tagging.hpp>
#include <trellis/eval/reports.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <thread>
#include <utility>

#include "../files/guard.hpp"
#include "../files/system.hpp"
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

/// Redacted text goes back into the encoding that it came in.
void keep_encoding(TagFlags& flags, OutputFile& output) {
  std::string& encoding = flags.reading.encoding;
  if (flags.request.output != Output::redacted || encoding.empty()) return;
  if (flags.files.size() == 1 && flags.files[0] != "-" && !may_block(flags.files[0])) {
    std::array<char, 2> opening{};
    const std::size_t count = open_input(flags.files[0])(opening);
    encoding = with_byte_order(encoding, {opening.data(), count});
  }
  output.encode_in(encoding);
}

void tag_rows(TagFlags& flags, const std::shared_ptr<const Model>& model, int threads) {
  guard_inputs(or_standard_input(flags.files));
  OutputFile output(flags.destination);
  keep_encoding(flags, output);
  RowTagger tagger(model, {flags.text_column, flags.request, flags.reading.options, threads},
                   [&output](std::string_view text) { output.write(text); });
  for (const std::string& path : or_standard_input(flags.files)) {
    tagger.run(open_input(path, flags.reading.encoding, [&tagger] { tagger.flush(); }),
               input_name(path));
  }
  tagger.finish();
  output.commit();
}

/// With patterns the model may be left out, and the first name is then that of a text.
void settle_model(TagFlags& flags) {
  if (flags.request.patterns.sources.empty()) {
    if (!flags.model.empty() && flags.model != no_model) return;
    throw Error("name a model, such as en-ner, or give --patterns");
  }
  constexpr auto text_extensions = std::to_array<std::string_view>(
      {".txt", ".md", ".log", ".csv", ".tsv", ".json", ".jsonl", ".conll", ".conllu"});
  if (flags.model == "-" || std::ranges::count(text_extensions, extension_of(flags.model)) > 0) {
    flags.files.insert(flags.files.begin(), std::exchange(flags.model, {}));
  }
  if (flags.model.empty()) flags.model = no_model;
}

void run_tag(TagFlags& flags) {
  settle_model(flags);
  const auto model =
      flags.request.patterns.add_to(open_model(flags.model), flags.reading.options.tokenizer);
  // Reading takes turns, so more threads than this would only wait.
  const int threads = flags.threads > 0
                          ? flags.threads
                          : std::clamp<int>(std::thread::hardware_concurrency(), 1, 8);
  if (!flags.text_column.empty()) return tag_rows(flags, model, threads);
  flags.request.is_saved = writes_to_file(flags.destination);
  if (flags.destination == "-" && os::is_terminal(os::Stream::output)) {
    flags.request.output = flags.request.output.value_or(Output::pretty);
    flags.request.colour = std::getenv("NO_COLOR") == nullptr;
  }
  const auto first = std::make_shared<TagWriter>(model, flags.request, print_notice);
  const bool has_solver = first->documents().has_solver();
  guard_inputs(or_standard_input(flags.files));
  OutputFile output(flags.destination);
  keep_encoding(flags, output);
  SentencePipeline pipeline(output, has_solver ? 1 : threads, [&] {
    return std::bind_front(&TagWriter::add_all,
                           has_solver ? first : std::make_shared<TagWriter>(model, flags.request));
  });
  flags.reading.options = flags.request.reading(*model, flags.reading.options);
  for (const std::string& path : or_standard_input(flags.files)) {
    const std::string name = input_name(path);
    const auto reader = flags.reading.open_for_tagging(path, [&] { pipeline.flush(); });
    pipeline.run(*reader, name);
    first->end_file(name, [&](std::string_view text) { output.write(text); });
    output.write(reader->tail());
  }
  if (has_solver) std::cerr << rule_text(first->documents().report());
  output.commit();
}

}  // namespace

void add_tag(CLI::App& app) {
  const auto flags = std::make_shared<TagFlags>();
  CLI::App& command = *app.add_subcommand("tag", "Label raw text or a corpus");
  command.add_option("MODEL", flags->model, "A model file, or none to use only --patterns");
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
