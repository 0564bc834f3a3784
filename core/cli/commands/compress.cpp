#include <trellis/api/compressing.hpp>
#include <trellis/base/format.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/text_table.hpp>

#include <iostream>

#include "../files/files.hpp"
#include "../files/home.hpp"
#include "../options/model_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct CompressFlags {
  std::string model;
  std::string destination;
  std::vector<std::string> dev;
  Compression compression;
  ReadFlags reading;
};

void run_compress(const CompressFlags& flags) {
  check_writable(flags.destination);
  const std::string path = model_path(flags.model);
  std::size_t size_before = 0;
  const auto before = [&] {
    if (flags.model == no_model) return open_model(flags.model);
    const std::string bytes = read_model_file(path);
    size_before = bytes.size();
    return load_model(bytes, path);
  }();
  const Corpus dev =
      read_corpus(flags.dev, {reading_for(*before, flags.reading.options), flags.reading.encoding});

  const Compression::Result result = flags.compression.run(before, dev);
  const std::string bytes = save_model(*result.model);
  write_file(flags.destination, bytes);

  TextTable table("lr");
  const auto shown = [](std::optional<double> score) { return score ? percent(*score) : ""; };
  table.add_row({"", "bytes", !result.score_after ? "" : before->has_spans() ? "F1" : "accuracy"});
  table.add_row({"before", fmt::to_string(size_before), shown(result.score_before)});
  table.add_row({"after", fmt::to_string(bytes.size()), shown(result.score_after)});
  (flags.destination == "-" ? std::cerr : std::cout) << table.text();
  if (dev.sentences.empty()) {
    print_notice("give --dev FILE to see what compression did to the score");
  }
}

}  // namespace

void add_compress(CLI::App& app) {
  const auto flags = std::make_shared<CompressFlags>();
  CLI::App& command = *app.add_subcommand("compress", "Prune and quantise a model, for the web");
  command.add_option("MODEL", flags->model, "A model file")->required();
  command.add_option("-o", flags->destination, "The smaller model to write")
      ->type_name("MODEL")
      ->required();
  command.add_option("--dev", flags->dev, "Labelled data, to score the model before and after")
      ->type_name("FILE")
      ->allow_extra_args(false);
  add_flags_of(command, flags->compression);
  flags->reading.add_to(command);
  command.footer(
      "Example:\n  trellis compress ner.trellis -o small.trellis --max-size 1MB --dev dev.conll");
  command.callback([flags] { run_compress(*flags); });
}

}  // namespace trellis::cli
