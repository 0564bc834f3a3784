#include "train_flags.hpp"

#include <trellis/base/format.hpp>

#include <algorithm>
#include <filesystem>

#include "../files/files.hpp"
#include "model_options.hpp"

namespace trellis::cli {
namespace {

NamedText read_named(const std::string& path) { return {input_name(path), read_file(path)}; }

/// The name and the path in [NAME=]FILE.
std::pair<std::string, std::string> split_word_list(const std::string& list) {
  if (list.find('=') == std::string::npos)
    return {std::filesystem::path(list).stem().string(), list};
  return split_assignment(list, "--word-list", "cities=cities.txt");
}

}  // namespace

void TrainFlags::add_to(CLI::App& command) {
  const std::size_t first = command.get_options().size();
  for (const TrainOption& option : train_options()) {
    const std::string name = fmt::format("--{}", option.name);
    const std::string help(option.help);
    const auto set = [this, &option](const std::string& value) {
      options_.set(option.name, value);
    };
    if (option.name == "features") {
      command.add_option(name, features_, help)->type_name("NAME|FILE");
    } else if (option.argument.empty()) {
      command.add_flag_callback(name, [set] { set("true"); }, help);
    } else {
      command.add_option_function<std::string>(name, set, help)
          ->type_name(std::string(option.argument));
    }
  }
  command
      .add_option("--word-list", word_lists_, "Words and phrases for features, one on each line")
      ->type_name("[NAME=]FILE")
      ->allow_extra_args(false);
  command.add_option("--clusters", clusters_, "Brown clusters for features")->type_name("FILE");
  command
      .add_option("--tag-dictionary", tag_dictionary_,
                  "Start Baum-Welch from lines of a word and its tags (hmm)")
      ->type_name("FILE");
  command.add_option("--vectors", vectors_, "GloVe or word2vec vectors, as text (lstm, gru, rnn)")
      ->type_name("FILE");
  command.add_option("--pieces", pieces_, "Read words as this BERT's word pieces (lstm, gru, rnn)")
      ->type_name("MODEL");
  command.add_option("--init", init_, "Start from this model")->type_name("MODEL");
  group_options_after(command, first, "Learning");
}

bool TrainFlags::names_template_file() const {
  if (std::ranges::count(preset_names.names, features_) > 0) return false;
  return features_.find_first_of("./") != std::string::npos || std::filesystem::exists(features_);
}

std::vector<std::string> TrainFlags::input_paths() const {
  std::vector<std::string> paths{clusters_, tag_dictionary_, vectors_, pieces_};
  if (names_template_file()) paths.push_back(features_);
  for (const std::string& list : word_lists_) paths.push_back(split_word_list(list).second);
  std::erase(paths, "");
  return paths;
}

TrainOptions TrainFlags::options() const {
  TrainOptions options = options_;
  if (names_template_file()) {
    options.feature_template = read_named(features_);
  } else if (!features_.empty()) {
    options.set("features", features_);
  }
  for (const std::string& list : word_lists_) {
    const auto [name, path] = split_word_list(list);
    options.word_lists.push_back({name, read_named(path)});
  }
  if (!clusters_.empty()) options.clusters = read_named(clusters_);
  if (!tag_dictionary_.empty()) options.tag_dictionary = read_named(tag_dictionary_);
  if (!vectors_.empty()) options.recurrent.vectors = read_named(vectors_);
  if (!pieces_.empty()) options.recurrent.pieces = open_model(pieces_);
  if (!init_.empty()) options.init = open_model(init_);
  return options;
}

}  // namespace trellis::cli
