#include "declared_options.hpp"

#include <trellis/base/format.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace trellis::wasm {
namespace {

/// The value as the command line would have it, once its type has been checked.
Option::Value value_of(const Option& option, const val& given, const std::string& what) {
  static const val to_string = val::global("String");
  switch (option.type) {
    case Option::Type::flag:
      return {.text = read_as<bool>(given, what) ? "true" : "false"};
    case Option::Type::integer:
    case Option::Type::number:
      read_as<double>(given, what);
      return {.text = to_string(given).as<std::string>()};
    case Option::Type::model:
      if (given.isString() && !option.choices.empty()) {
        const std::size_t index = find_name(option.name, option.choices, given.as<std::string>());
        return {.text = std::string(option.choices[index])};
      }
      if (!val::global("ArrayBuffer").call<bool>("isView", given)) {
        throw Error(fmt::format("{} must be a model's bytes, in a Uint8Array", what));
      }
      return {.text = read_bytes(given), .file = option.camel_key()};
    case Option::Type::file: {
      Option::Value value{.text = read_as<std::string>(given, what)};
      // A file option with choices takes either: a preset's name, or a template's text.
      if (std::ranges::count(option.choices, value.text) == 0) value.file = option.camel_key();
      return value;
    }
    default:
      return {.text = read_as<std::string>(given, what)};
  }
}

void store_option(const OptionSet& options, const Option& option, const val& given) {
  const std::string flag = fmt::format("--{}", option.name);
  const bool is_lone_file =
      option.count == Option::Count::list && option.type == Option::Type::file && given.isString();
  if (option.count == Option::Count::one || is_lone_file) {
    return options.set(option.name, value_of(option, given, flag));
  }
  const std::string each = "each of " + flag;
  if (option.count == Option::Count::list) {
    for (const val& item : read_as<std::vector<val>>(given, flag)) {
      options.set(option.name, value_of(option, item, each));
    }
    return;
  }
  for (const auto& [key, item] : Fields(given, flag).entries()) {
    Option::Value value = value_of(option, item, each);
    value.key = key;
    if (!value.file.empty()) value.file = key;
    options.set(option.name, std::move(value));
  }
}

}  // namespace

void fill_options(const Fields& given, const OptionSet& options,
                  std::initializer_list<std::string_view> others) {
  std::vector<std::string> keys;
  for (const Option& option : options.all()) keys.push_back(option.camel_key());
  std::vector<std::string_view> known(keys.begin(), keys.end());
  known.insert(known.end(), others);
  for (const auto& [key, value] : given.entries()) {
    if (value.isUndefined() || std::ranges::count(known, key) > 0) continue;
    const std::string choices = known.empty() ? "" : "; choose " + list_names(known);
    throw Error(fmt::format("unknown option {}{}", quote(key), choices));
  }
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const val value = given.find(keys[index].c_str());
    if (!value.isUndefined()) store_option(options, options.all()[index], value);
  }
}

}  // namespace trellis::wasm
