#include <trellis/base/format.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/compression.hpp>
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
  float prune = default_prune_threshold;
  std::uint64_t max_size = 0;
  bool drops_vocabulary = false;
  std::vector<std::string> card;
  ReadFlags reading;
};

void run_compress(const CompressFlags& flags, const CLI::App& command) {
  check_not_input(flags.destination, flags.dev);
  check_writable(flags.destination);
  const std::string path = model_path(flags.model);
  std::size_t size_before = 0;
  const auto before = [&] {
    const std::string bytes = read_model_file(path);
    size_before = bytes.size();
    return load_model(bytes, path);
  }();
  const Corpus dev = read_corpus(flags.dev, reading_for(*before, flags.reading, command));

  Model carded = *before;
  if (flags.drops_vocabulary) carded.vocabulary = {};
  // The score of the larger model no longer holds. The room is for this one's.
  constexpr std::size_t score_room = 256;
  const std::string_view old_score = before->card.get(held_out_score_key);
  if (!old_score.empty()) carded.card.set("held-out score before compression", old_score);
  carded.card.set(held_out_score_key, "");
  apply_card(flags.card, carded.card);
  const auto after = std::make_shared<Model>(
      flags.max_size > 0
          ? compress_to_size(carded,
                             flags.max_size - std::min<std::uint64_t>(flags.max_size, score_room))
          : compress(carded, flags.prune));

  std::vector<std::string> header{"", "bytes"};
  std::vector<std::string> row_before{"before", fmt::to_string(size_before)};
  std::vector<std::string> row_after{"after", ""};
  if (!dev.sentences.empty()) {
    const double score = headline_score(after, dev);
    header.emplace_back(before->has_spans() ? "F1" : "accuracy");
    row_before.push_back(percent(headline_score(before, dev)));
    row_after.push_back(percent(score));
    after->card.set(held_out_score_key, describe_score(*after, score, dev));
  }
  const std::string bytes = save_model(*after);
  write_file(flags.destination, bytes);
  row_after[1] = fmt::to_string(bytes.size());

  TextTable table("lr");
  for (const auto& row : {header, row_before, row_after}) table.add_row(row);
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
  auto* prune = command
                    .add_option("--prune", flags->prune,
                                "Drop the weights that matter less than this; 0 keeps all")
                    ->type_name("X")
                    ->capture_default_str();
  command
      .add_option("--max-size", flags->max_size, "Prune just enough to fit, such as 500KB or 1MB")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->type_name("SIZE")
      ->excludes(prune);
  command.add_flag("--no-vocabulary", flags->drops_vocabulary,
                   "Forget the training words, which eval needs only to score unknown ones");
  add_card_option(command, flags->card);
  flags->reading.add_to(command);
  command.footer(
      "Example:\n  trellis compress ner.trellis -o small.trellis --max-size 1MB --dev dev.conll");
  command.callback([flags, &command] { run_compress(*flags, command); });
}

}  // namespace trellis::cli
