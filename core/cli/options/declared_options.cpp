#include "declared_options.hpp"

#include <trellis/base/format.hpp>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "../files/files.hpp"
#include "../files/home.hpp"
#include "model_options.hpp"

namespace trellis::cli {
namespace {

std::string help_of(const Option& option) {
  std::string help = option.help;
  if (!option.choices.empty()) help += ": " + list_names(option.choices);
  if (option.type == Option::Type::flag || option.initial.empty()) return help;
  return fmt::format("{} (default: {})", help, option.initial);
}

// A file option with choices takes either: --features word, or --features my-template.txt.
bool names_choice(const Option& option, const std::string& argument) {
  if (option.choices.empty()) return false;
  return std::ranges::count(option.choices, argument) > 0 ||
         (argument.find_first_of("./") == std::string::npos && !std::filesystem::exists(argument));
}

}  // namespace

void DeclaredOptions::take(const Option& option, const std::string& argument) {
  const bool is_file = option.type == Option::Type::file && !names_choice(option, argument);
  Option::Value value{.text = argument};
  if (option.count == Option::Count::pairs) {
    if (is_file && argument.find('=') == std::string::npos) {
      value.key = std::filesystem::path(argument).stem().string();
    } else {
      std::tie(value.key, value.text) = split_assignment(argument, option.flag(), option.argument);
    }
  }
  if (is_file || option.type == Option::Type::model) {
    const std::string path = is_file ? value.text : model_path(value.text);
    value.file = input_name(path);
    value.text = is_file ? read_file(path) : read_model_file(path);
  }
  set_.set(option.name, std::move(value));
}

void DeclaredOptions::add_to(CLI::App& command, const std::string& heading) {
  for (const Option& option : set_.all()) {
    const std::string names = fmt::format("{},{}", option.flag(), option.alias);
    CLI::Option* flag = nullptr;
    if (option.type == Option::Type::flag) {
      const auto toggle = [this, &option] { take(option, option.starts_on() ? "false" : "true"); };
      flag = command.add_flag_callback(names, toggle, option.help);
    } else if (option.count == Option::Count::one) {
      const auto store = [this, &option](const std::string& value) { take(option, value); };
      flag = command.add_option_function<std::string>(names, store, help_of(option));
    } else {
      const auto store = [this, &option](const std::vector<std::string>& values) {
        for (const std::string& value : values) take(option, value);
      };
      flag = command.add_option_function<std::vector<std::string>>(names, store, help_of(option))
                 ->allow_extra_args(false);
      if (option.argument.ends_with(",...")) flag->delimiter(',');
    }
    if (option.argument == "SIZE") flag->transform(CLI::AsSizeValue(true).description(""));
    flag->type_name(std::string(option.argument))->group(heading);
  }
}

}  // namespace trellis::cli
