#include <trellis/base/format.hpp>
#include <trellis/corpus/transforms/augmentation.hpp>
#include <trellis/corpus/transforms/conversion.hpp>

#include <memory>
#include <numeric>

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
  const Augmentation& changes = flags.changes;
  if (changes.swap_names + changes.join + changes.lower_case + changes.upper_case +
          changes.title_case ==
      0) {
    throw Error("say what to vary, as in --swap-names 0.3 --lower-case 0.1");
  }
  check_not_input(flags.output, flags.inputs);
  check_writable(flags.output);
  const Corpus varied = augment(read_corpus(flags.inputs, flags.reading), changes);
  Selection all(varied.sentences.size());
  std::iota(all.begin(), all.end(), 0);
  write_file(flags.output, write_corpus(varied, all, {.format = Output::columns}, print_notice));
}

}  // namespace

void add_augment(CLI::App& app) {
  const auto flags = std::make_shared<AugmentFlags>();
  Augmentation& changes = flags->changes;
  CLI::App& command = *app.add_subcommand(
      "augment",
      "Copy a corpus with names swapped and case varied, as columns of words and labels");
  const auto add_chance = [&command](const std::string& name, double& chance, const char* help) {
    const auto check = [&chance, name](const double& value) {
      if (!(value >= 0 && value <= 1))
        throw Error(fmt::format("{} takes a chance from 0 to 1", name));
      chance = value;
    };
    command.add_option_function<double>(name, check, help)->type_name("X");
  };
  command.add_option("FILE", flags->inputs, "Labelled files; - is standard input")->required();
  command.add_option("-o", flags->output, "Where to write, if not to standard output")
      ->type_name("FILE");
  command.add_option("--copies", changes.copies, "How many varied copies (default: 1)")
      ->type_name("N")
      ->check(CLI::Range(1, 1000).description(""));
  add_chance("--swap-names", changes.swap_names,
             "The share of spans replaced by another of their type");
  add_chance("--join", changes.join,
             "The share of sentences with no closing mark run into the next");
  add_chance("--lower-case", changes.lower_case, "The share of sentences put in lower case");
  add_chance("--upper-case", changes.upper_case, "The share put in capitals");
  add_chance("--title-case", changes.title_case, "The share with a capital on every word");
  command.add_option("--seed", changes.seed, "The seed of the choices (default: 1)")
      ->type_name("N");
  flags->reading.add_to(command);
  command.footer(
      "Example:\n"
      "  trellis augment train.conll --copies 2 --swap-names 0.3 --lower-case 0.1 -o varied.conll\n"
      "  trellis train train.conll varied.conll -o ner.trellis");
  command.callback([flags] { run_augment(*flags); });
}

}  // namespace trellis::cli
