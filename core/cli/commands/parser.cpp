#include <trellis/base/format.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/parser/attachment.hpp>
#include <trellis/parser/parser_file.hpp>
#include <trellis/parser/parser_trainer.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <iostream>

#include "../files/guard.hpp"
#include "../files/signals.hpp"
#include "../options/model_options.hpp"
#include "../sentence_pipeline.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct ParserCommand {
  std::string model_path;
  std::vector<std::string> files;
  std::string destination = "-";
  std::vector<std::string> dev;
  std::string tag_column = "upos";
  std::string encoding;
  TrainOptions training{.model = ModelKind::ssvm};
  int threads = 1;
  bool json = false;

  ReadFlags reading(const std::string& column) const {
    return {treebank_options({.label_column = column, .notice = print_notice}), encoding};
  }

  void train() const {
    check_writable(destination);
    const Corpus corpus = read_corpus(files, reading(tag_column));
    const Corpus held_out = read_corpus(dev, reading(tag_column));
    ParserTrainer trainer(corpus, training);
    defer_stop_signals();
    while (!trainer.is_finished() && stop_signal() == 0) {
      const auto loss = trainer.step();
      if (!loss) continue;
      std::cerr << fmt::format(
          "pass {}: loss {}{}", trainer.passes(), fixed_point(*loss, 1),
          dev.empty() ? "\n" : "; " + attachment_text(evaluate_parser(trainer.model(), held_out)));
    }
    const bool is_stopped = !trainer.is_finished();
    const std::string path = is_stopped ? path_for_unfinished(destination) : destination;
    const std::string bytes = save_parser(trainer.model());
    write_file(path, bytes);
    std::cerr << fmt::format("{} {}: {}\n",
                             is_stopped ? "Stopped. Wrote the model so far to" : "Wrote", path,
                             counted(bytes.size(), "byte"));
    if (stop_signal() != 0) throw CLI::RuntimeError(128 + stop_signal());
  }

  void parse() const {
    const auto model = load_parser(read_model_file(model_path), model_path);
    guard_inputs(or_standard_input(files));
    OutputFile output(destination);
    SentencePipeline pipeline(output, threads, [&] {
      return [parser = Parser(*model)](std::span<const Sentence> sentences, std::size_t /*index*/,
                                       std::string_view file, const TextSink& out) mutable {
        for (const Sentence& sentence : sentences) {
          std::string text;
          at_sentence(file, sentence, [&] { write_tree(sentence, parser.parse(sentence), text); });
          out(text);
        }
      };
    });
    const ReadFlags flags = reading(model->tag_column);
    for (const std::string& path : or_standard_input(files)) {
      pipeline.run(*flags.open_for_tagging(path, [&] { pipeline.flush(); }), input_name(path));
    }
    output.commit();
  }

  void evaluate() const {
    const auto model = load_parser(read_model_file(model_path), model_path);
    const Attachment result =
        evaluate_parser(*model, read_corpus(files, reading(model->tag_column)));
    write_file("-", json ? attachment_json(result) : attachment_text(result));
  }
};

void add_parser_training(CLI::App& command, ParserCommand& flags) {
  command.add_option("FILE", flags.files, "CoNLL-U files with tags and trees")->required();
  command.add_option("-o", flags.destination, "The model file to write")
      ->type_name("MODEL")
      ->required();
  command.add_option("--dev", flags.dev, "Held-out trees, scored after each pass")
      ->type_name("FILE")
      ->allow_extra_args(false);
  command.add_option("--tags", flags.tag_column, "The column of tags to read (default: upos)")
      ->transform(CLI::IsMember({"upos", "xpos"}, CLI::ignore_case));
  OptionSet shared;
  shared.some_of(flags.training, {"epochs", "rate", "margin", "l1", "l2", "seed"});
  shared.choice("model", flags.training.model, model_kind_names, "The objective").choices = {
      "perceptron", "ssvm"};
  add_flags(command, shared);
}

}  // namespace

void add_parser(CLI::App& app) {
  const auto flags = std::make_shared<ParserCommand>();
  CLI::App& group = *app.add_subcommand("parser", "Train, run and score a dependency parser");
  group.require_subcommand(1);
  group.footer(
      "Example:\n"
      "  trellis parser train train.conllu -o parser.trellis\n"
      "  trellis tag en-upos story.txt --output conllu |\n"
      "    trellis parser parse parser.trellis");

  CLI::App& train = *group.add_subcommand("train", "Learn a parser from a treebank");
  add_parser_training(train, *flags);
  train.callback([flags] { flags->train(); });

  CLI::App& parse = *group.add_subcommand("parse", "Fill in HEAD and DEPREL in tagged CoNLL-U");
  parse.add_option("MODEL", flags->model_path, "A parser's model file")->required();
  parse.add_option("FILE", flags->files, "CoNLL-U files (default: standard input)");
  parse.add_option("-o", flags->destination, "Write to this file (default: standard output)")
      ->type_name("FILE");
  add_threads_option(parse, flags->threads, "Threads (default: 1)");
  parse.callback([flags] { flags->parse(); });

  CLI::App& eval = *group.add_subcommand("eval", "Score a parser on a treebank");
  eval.add_option("MODEL", flags->model_path, "A parser's model file")->required();
  eval.add_option("FILE", flags->files, "CoNLL-U files with tags and trees")->required();
  eval.add_flag("--json", flags->json, "Print the scores as one line of JSON");
  eval.callback([flags] { flags->evaluate(); });

  for (CLI::App* command : {&train, &parse, &eval}) {
    command->add_option("--encoding", flags->encoding, "The encoding, if not UTF-8")
        ->type_name("NAME");
  }
}

}  // namespace trellis::cli
