#include <trellis/api/corpora.hpp>

#include <memory>

#include "../files/files.hpp"
#include "../options/read_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct AugmentFlags {
  std::vector<std::string> inputs;
  std::string output = "-";
  ReadFlags reading;
  Augmentation changes;
};

void run_augment(const AugmentFlags& flags) {
  check_writable(flags.output);
  const Corpus corpus = read_corpus(flags.inputs, flags.reading);
  write_file(flags.output, augment_corpus(corpus, flags.changes, print_notice));
}

}  // namespace

void add_augment(CLI::App& app) {
  const auto flags = std::make_shared<AugmentFlags>();
  CLI::App& command = *app.add_subcommand(
      "augment",
      "Copy a corpus with names swapped and case varied, as columns of words and labels");
  command.add_option("FILE", flags->inputs, "Labelled files; - is standard input")->required();
  command.add_option("-o", flags->output, "Where to write, if not to standard output")
      ->type_name("FILE");
  add_flags_of(command, flags->changes);
  flags->reading.add_to(command);
  command.footer(
      "Example:\n"
      "  trellis augment train.conll --copies 2 --swap-names 0.3 --lower-case 0.1 -o varied.conll\n"
      "  trellis train train.conll varied.conll -o ner.trellis");
  command.callback([flags] { run_augment(*flags); });
}

}  // namespace trellis::cli
