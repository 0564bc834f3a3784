#include <trellis/api/bert_import.hpp>
#include <trellis/base/format.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/text/text_table.hpp>

#include <filesystem>
#include <iostream>

#include "../files/files.hpp"
#include "../options/declared_options.hpp"
#include "../options/read_options.hpp"
#include "commands.hpp"

namespace trellis::cli {
namespace {

struct ImportFlags {
  std::string folder;
  std::string destination;
  BertImport options;
};

CheckpointFolder open_checkpoint(const std::filesystem::path& folder) {
  if (!std::filesystem::is_directory(folder)) {
    throw Error({folder.string()},
                "there is no such folder; download the model first, as with `hf download NAME "
                "--local-dir DIR`");
  }
  return {.path = std::filesystem::absolute(folder).lexically_normal().string(),
          .read = [folder](const std::string& name) -> std::optional<std::string> {
            std::error_code no_such_file;
            if (!std::filesystem::is_regular_file(folder / name, no_such_file)) return std::nullopt;
            return read_file((folder / name).string());
          }};
}

BertImport::Result import_folder(const ImportFlags& flags) {
  const CheckpointFolder folder = open_checkpoint(os::path_of(flags.folder));
  try {
    return flags.options.run(folder, print_notice);
  } catch (const Error& error) {
    throw Error({flags.folder}, fmt::format("cannot import this model: {}", error.what()));
  }
}

void run_import(const ImportFlags& flags) {
  check_writable(flags.destination);
  const auto [model, summary] = import_folder(flags);
  const std::string bytes = save_model(model);
  write_file(flags.destination, bytes);
  std::cerr << fmt::format("Wrote {}: {}; {}\n", flags.destination, counted(bytes.size(), "byte"),
                           summary);
}

}  // namespace

void add_import(CLI::App& app) {
  const auto flags = std::make_shared<ImportFlags>();
  CLI::App& command = *app.add_subcommand(
      "import", "Make a model of a Hugging Face BERT, DistilBERT, RoBERTa or XLM-R");
  command
      .add_option("DIR", flags->folder,
                  "A folder with config.json, model.safetensors and the vocabulary")
      ->required();
  command.add_option("-o", flags->destination, "The model file to write")
      ->type_name("MODEL")
      ->required();
  add_flags_of(command, flags->options);
  command.footer("Example:\n  trellis import bert-base-NER -o ner.trellis");
  command.callback([flags] { run_import(*flags); });
}

}  // namespace trellis::cli
