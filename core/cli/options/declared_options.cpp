#include "declared_options.hpp"

#include <trellis/base/format.hpp>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "../files/files.hpp"
#include "../files/home.hpp"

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
         (argument.find_first_of("./") == std::string::npos && !exists(os::path_of(argument)));
}

void take_argument(const OptionSet& options, const Option& option, const std::string& argument) {
  const bool is_file = option.type == Option::Type::file && !names_choice(option, argument);
  Option::Value value{.text = argument};
  if (option.count == Option::Count::pairs) {
    const std::size_t equals = argument.find('=');
    if (equals != 0 && equals != std::string::npos) {
      value = {.text = argument.substr(equals + 1), .key = argument.substr(0, equals)};
    } else if (is_file && equals != 0) {
      value.key = os::path_of(argument).stem().string();
    } else {
      throw Error(
          fmt::format("{} takes {}, not {}", option.flag(), option.argument, quote(argument)));
    }
  }
  if (is_file ||
      (option.type == Option::Type::model && std::ranges::count(option.choices, argument) == 0)) {
    const std::string path = is_file ? value.text : model_path(value.text);
    value.file = input_name(path);
    value.text = is_file ? read_file(path) : read_model_file(path);
  }
  options.set(option.name, std::move(value));
}

}  // namespace

void add_flags(CLI::App& command, const OptionSet& options, const std::string& heading) {
  const auto kept = std::make_shared<const OptionSet>(options);
  for (const Option& option : kept->all()) {
    const auto take = [kept, &option](const CLI::results_t& arguments) {
      for (const std::string& argument : arguments) take_argument(*kept, option, argument);
      return true;
    };
    const std::string names = fmt::format("{},{}", option.flag(), option.alias);
    if (option.type == Option::Type::flag) {
      const auto toggle = [take, &option] { take({option.starts_on() ? "false" : "true"}); };
      command.add_flag_callback(names, toggle, option.help)->group(heading);
      continue;
    }
    CLI::Option* flag = command.add_option(names, take, help_of(option));
    if (option.count != Option::Count::one) flag->take_all();
    if (option.argument.ends_with(",...")) flag->delimiter(',');
    if (option.argument == "SIZE") flag->transform(CLI::AsSizeValue(true).description(""));
    flag->type_name(std::string(option.argument))->group(heading);
  }
}

}  // namespace trellis::cli
