#include <trellis/api/bert_import.hpp>
#include <trellis/base/format.hpp>
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/text_table.hpp>

#include <filesystem>
#include <iostream>

#include "../files/files.hpp"
#include "../options/model_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct ImportFlags {
  std::string folder;
  std::string destination;
  std::optional<Scheme> scheme;
  TextOptions text;
  std::vector<std::string> card;
};

BertFiles read_bert_folder(const std::filesystem::path& folder, const std::string& destination) {
  if (!std::filesystem::is_directory(folder)) {
    throw Error({folder.string()},
                "there is no such folder; download the model first, as with `hf download NAME "
                "--local-dir DIR`");
  }
  const auto contents = [&](const char* name, std::string_view remedy_if_needed = "") {
    const std::string path = (folder / name).string();
    check_not_input(destination, {path});
    if (std::filesystem::is_regular_file(path)) return read_file(path);
    if (remedy_if_needed.empty()) return std::string();
    throw Error({folder.string()}, fmt::format("there is no {}; {}", name, remedy_if_needed));
  };
  return {.config = contents("config.json", "give the folder of a Hugging Face BERT model"),
          .weights = contents("model.safetensors",
                              "if the weights are in other files, save them as that one with "
                              "transformers' save_pretrained()"),
          .vocabulary = contents("vocab.txt"),
          .tokenizer = contents("tokenizer.json"),
          .tokenizer_config = contents("tokenizer_config.json")};
}

Model import_folder(const ImportFlags& flags) {
  const BertFiles files = read_bert_folder(flags.folder, flags.destination);
  try {
    return import_bert(files, flags.scheme);
  } catch (const Error& error) {
    throw Error({flags.folder}, fmt::format("cannot import this model: {}", error.what()));
  }
}

void run_import(const ImportFlags& flags) {
  check_writable(flags.destination);
  Model model = import_folder(flags);
  model.text = flags.text;
  model.card.set("pretrained", std::filesystem::canonical(flags.folder).filename().string());
  apply_card(flags.card, model.card);
  const std::string bytes = save_model(model);
  write_file(flags.destination, bytes);

  const TransformerShape& shape = model.trained().find<BertEncoder>()->network().shape;
  std::cerr << fmt::format(
      "Wrote {}: {}; {}, {}{}\n", flags.destination, counted(bytes.size(), "byte"),
      counted(shape.layers, "layer"),
      shape.labels > 0 ? counted(shape.labels, "label")
                       : "no labels yet: give it to `trellis train --encoder bert --init`",
      model.has_spans() ? fmt::format(" in the scheme {}", scheme_names[model.labels.scheme()])
                        : "");
}

}  // namespace

void add_import(CLI::App& app) {
  const auto flags = std::make_shared<ImportFlags>();
  CLI::App& command = *app.add_subcommand("import", "Make a model of a Hugging Face BERT folder");
  command
      .add_option("DIR", flags->folder,
                  "A folder with config.json, model.safetensors and the vocabulary")
      ->required();
  command.add_option("-o", flags->destination, "The model file to write")
      ->type_name("MODEL")
      ->required();
  add_choice(command, "--scheme", scheme_names, flags->scheme,
             "How its labels spell spans (default: by their names)");
  add_choice(command, "--tokenizer", tokenizer_names, flags->text.tokenizer,
             "How it is to cut raw text into words");
  add_choice(command, "--sentences", sentence_rule_names, flags->text.sentences,
             "How it is to cut raw text into sentences");
  add_card_option(command, flags->card);
  command.footer("Example:\n  trellis import bert-base-NER -o ner.trellis");
  command.callback([flags] { run_import(*flags); });
}

}  // namespace trellis::cli
