#include <trellis/api/corpora.hpp>

#include <algorithm>
#include <deque>
#include <memory>

#include "../files/files.hpp"
#include "../options/read_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct ConvertFlags {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  ReadFlags reading;
  ConvertOptions options;
};

void check_outputs(const ConvertFlags& flags) {
  if (flags.outputs.size() != std::max<std::size_t>(flags.options.shares.size(), 1)) {
    throw Error("give --split a share for each -o, as in --split 90,10 -o train.txt -o dev.txt");
  }
  for (const std::string& path : flags.outputs) {
    check_writable(path, InPlace::allowed);
    const auto is_same = [&path](const std::string& other) { return is_same_path(path, other); };
    if (std::ranges::count_if(flags.outputs, is_same) > 1) {
      throw Error({path}, "two parts would go to this file; give each its own");
    }
  }
}

void run_convert(ConvertFlags& flags) {
  if (flags.outputs.empty()) flags.outputs = {"-"};
  check_outputs(flags);
  std::vector<std::string> extensions(flags.outputs.size());
  std::ranges::transform(flags.outputs, extensions.begin(), extension_of);
  const Conversion result = convert_corpus(corpus_reader(flags.inputs, flags.reading),
                                           flags.reading.options, flags.options, extensions);

  // No file is replaced until all have been written.
  std::deque<OutputFile> files;
  const InPlace in_place = result.is_lossless ? InPlace::allowed : InPlace::refused;
  for (std::size_t part = 0; part < result.files.size(); ++part) {
    files.emplace_back(flags.outputs[part], in_place).write(result.files[part]);
  }
  for (OutputFile& file : files) file.commit();
}

}  // namespace

void add_convert(CLI::App& app) {
  const auto flags = std::make_shared<ConvertFlags>();
  CLI::App& command = *app.add_subcommand(
      "convert", "Change a corpus's format, scheme or label types; merge files, or split them");
  command.add_option("FILE", flags->inputs, "The files to merge; - is standard input")->required();
  command.add_option("-o", flags->outputs, "Where to write, if not to standard output")
      ->allow_extra_args(false)
      ->type_name("FILE");
  add_flags_of(command, flags->options);
  flags->reading.add_to(command);
  command.footer(
      "Examples:\n"
      "  trellis convert export.jsonl -o train.conll --to-scheme iobes\n"
      "  trellis convert a.conll b.conll --map gpe=LOC --keep PER,LOC -o both.csv\n"
      "  trellis convert all.conllu --shuffle --split 90,10 -o train.conllu -o dev.conllu");
  command.callback([flags] { run_convert(*flags); });
}

}  // namespace trellis::cli
