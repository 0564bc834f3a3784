#include <trellis/base/format.hpp>
#include <trellis/corpus/transforms/conversion.hpp>
#include <trellis/corpus/transforms/relabel.hpp>

#include <algorithm>
#include <deque>
#include <map>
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
  std::optional<Output> format;
  std::vector<std::string> renamings;
  Relabelling changes;
  std::vector<double> shares;
  bool shuffles = false;
  std::uint64_t seed = 1;
  bool words_only = false;
  bool unlabelled = false;
};

void check_outputs(const ConvertFlags& flags) {
  if (flags.outputs.size() != flags.shares.size()) {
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

std::map<std::string, std::string> parse_renamings(const std::vector<std::string>& pairs) {
  std::map<std::string, std::string> renamed;
  for (const std::string& pair : pairs) {
    const std::size_t equals = pair.rfind('=');
    if (equals == std::string::npos || equals + 1 == pair.size() ||
        !renamed.emplace(pair.substr(0, equals), pair.substr(equals + 1)).second) {
      throw Error(
          fmt::format("--map cannot use {}; give each type once, as in gpe=LOC", quote(pair)));
    }
  }
  return renamed;
}

WriteOptions options_for(const std::string& path, const ConvertFlags& flags, const Corpus& corpus) {
  const std::map<std::string, Output> by_extension{
      {".conll", Output::columns}, {".conllu", Output::conllu}, {".csv", Output::table}};
  const std::string extension = extension_of(path);
  WriteOptions options{output_like(corpus)};
  if (by_extension.contains(extension)) options.format = by_extension.at(extension);
  if (extension.starts_with(".json") && corpus.layout.format != Format::json) {
    options.format = Output::huggingface;
  }
  if (flags.format) options.format = *flags.format;
  if (extension == ".tsv") options.separator = '\t';
  return options;
}

void run_convert(ConvertFlags& flags) {
  if (flags.outputs.empty()) flags.outputs = {"-"};
  if (flags.shares.empty()) flags.shares = {1};
  check_outputs(flags);
  flags.changes.renamed = parse_renamings(flags.renamings);
  ReadOptions& reading = flags.reading.options;
  reading.needs_labels = !flags.unlabelled && reading.format != Format::text;
  reading.keeps_rows = !flags.words_only;

  // Every loss has a notice, but for those of the formats whose rows are not kept.
  bool is_less = flags.words_only || flags.outputs.size() > 1;
  const Notice notice = [&is_less](const std::string& line) {
    is_less = true;
    print_notice(line);
  };
  reading.notice = notice;

  Corpus corpus = read_corpus(flags.inputs, flags.reading);
  is_less |= std::ranges::any_of(corpus.sentences, &StringList::empty, &Sentence::rows);
  if (flags.words_only) {
    corpus.layout.input_columns = 1;
    for (Sentence& sentence : corpus.sentences) sentence.columns.resize(1);
  }
  relabel(corpus, flags.changes, notice);
  const std::vector<Selection> parts = split_corpus(
      corpus, flags.shares, flags.shuffles ? std::optional(flags.seed) : std::nullopt, notice);

  // No file is replaced until all have been written.
  std::deque<OutputFile> files;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const std::string& path = flags.outputs[part];
    const std::string bytes =
        write_corpus(corpus, parts[part], options_for(path, flags, corpus), notice);
    files.emplace_back(path, is_less ? InPlace::refused : InPlace::allowed).write(bytes);
  }
  for (OutputFile& file : files) file.commit();
}

}  // namespace

void add_convert(CLI::App& app) {
  const auto flags = std::make_shared<ConvertFlags>();
  CLI::App& command = *app.add_subcommand(
      "convert", "Change a corpus's format, scheme or label types; merge files, or split them");
  const auto add_list = [&command](const char* name, auto& list, const char* shape,
                                   const char* help) {
    command.add_option(name, list, help)->delimiter(',')->allow_extra_args(false)->type_name(shape);
  };
  command.add_option("FILE", flags->inputs, "The files to merge; - is standard input")->required();
  command.add_option("-o", flags->outputs, "Where to write, if not to standard output")
      ->allow_extra_args(false)
      ->type_name("FILE");
  add_choice(command, "--output,--to", output_names, flags->format,
             "The format to write, if not that of the extension or of the input");
  add_choice(command, "--to-scheme", scheme_names, flags->changes.scheme, "The scheme to write");
  add_list("--map", flags->renamings, "OLD=NEW,...", "Rename label types");
  add_list("--drop", flags->changes.dropped, "TYPE,...", "Turn these types into O");
  add_list("--keep", flags->changes.kept, "TYPE,...", "Turn all but these, after --map, into O");
  command.add_flag("--words-only", flags->words_only, "Leave out other columns, and comments");
  command.add_flag("--unlabelled", flags->unlabelled, "Accept input that has no labels");
  add_list("--split", flags->shares, "SHARE,...", "Deal the sentences out, a share to each -o");
  command.get_option("--split")->check(CLI::Range(1e-9, 1e12).description(""));
  CLI::Option* shuffle = command.add_flag("--shuffle", flags->shuffles, "Shuffle before splitting");
  command.add_option("--seed", flags->seed, "The seed of the shuffle")->needs(shuffle);
  flags->reading.add_to(command);
  command.footer(
      "Examples:\n"
      "  trellis convert export.jsonl -o train.conll --to-scheme iobes\n"
      "  trellis convert a.conll b.conll --map gpe=LOC --keep PER,LOC -o both.csv\n"
      "  trellis convert all.conllu --shuffle --split 90,10 -o train.conllu -o dev.conllu");
  command.callback([flags] { run_convert(*flags); });
}

}  // namespace trellis::cli
