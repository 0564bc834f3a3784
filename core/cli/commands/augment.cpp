#include <trellis/api/corpora.hpp>

#include <memory>

#include "../files/files.hpp"
#include "../options/read_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct AugmentFlags {
  std::vector<std::string> inputs;
  std::vector<std::string> name_files;
  std::vector<std::string> slot_files;
  std::string output = "-";
  ReadFlags reading;
  AugmentOptions options;
};

void run_augment(AugmentFlags& flags) {
  check_writable(flags.output);
  AugmentOptions& options = flags.options;
  for (const std::string& path : flags.name_files) {
    options.names.read(read_file(path), input_name(path));
  }
  for (const std::string& path : flags.slot_files) {
    options.slots.read(read_file(path), input_name(path), options.names);
  }
  const ReadCorpus read = corpus_reader(flags.inputs, flags.reading);
  write_file(flags.output, augment_corpus(read, flags.reading.options, options));
}

}  // namespace

void add_augment(CLI::App& app) {
  const auto flags = std::make_shared<AugmentFlags>();
  CLI::App& command = *app.add_subcommand(
      "augment",
      "Copy a corpus with names swapped and case varied, as columns of words and labels");
  command.add_option("FILE", flags->inputs, "Labelled files; - is standard input");
  command.add_option("--names", flags->name_files, "Lists of names and their types, to draw from")
      ->type_name("FILE");
  command.add_option("--slots", flags->slot_files, "Sentences with slots such as {ORG}, to fill")
      ->type_name("FILE");
  command.add_option("-o", flags->output, "Where to write, if not to standard output")
      ->type_name("FILE");
  add_flags_of(command, flags->options);
  flags->reading.add_to(command);
  command.footer(
      "Example:\n"
      "  trellis augment train.conll --copies 2 --swap-names 0.3 --lower-case 0.1 -o varied.conll\n"
      "  trellis train train.conll varied.conll -o ner.trellis\n"
      "  trellis augment --slots sentences.txt --names names.tsv --count 10000 -o filled.conll");
  command.callback([flags] { run_augment(*flags); });
}

}  // namespace trellis::cli
