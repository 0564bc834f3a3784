#include "model_options.hpp"

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/model/model_file.hpp>

#include "../files/files.hpp"
#include "../files/home.hpp"

namespace trellis::cli {

std::shared_ptr<const Model> open_model(const std::string& model) {
  const std::string path = model_path(model);
  return load_model(read_model_file(path), path);
}

ReadCorpus corpus_reader(std::span<const std::string> paths, const ReadFlags& flags) {
  return [paths, &flags](const ReadOptions& options) {
    return read_corpus(paths, {options, flags.encoding});
  };
}

std::pair<std::string, std::string> split_assignment(const std::string& text,
                                                     std::string_view option,
                                                     std::string_view example) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw Error(fmt::format("{} takes a value such as {}, not {}", option, example, quote(text)));
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

void add_card_option(CLI::App& command, std::vector<std::string>& entries) {
  command
      .add_option("--card", entries,
                  "Set an entry of the model's card, such as its credit or terms")
      ->type_name("KEY=TEXT")
      ->allow_extra_args(false);
}

void apply_card(const std::vector<std::string>& entries, Card& card) {
  for (const std::string& entry : entries) {
    const auto [key, text] = split_assignment(entry, "--card", "terms='CC BY 4.0'");
    card.set(key, text);
  }
}

void add_threads_option(CLI::App& command, int& threads, const std::string& help) {
  command.add_option("--threads", threads, help)->check(CLI::Range(1, limits::threads));
}

}  // namespace trellis::cli
