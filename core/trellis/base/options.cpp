#include <trellis/base/options.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/parse_float.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

namespace trellis {
namespace {

constexpr Names<bool, 2> truth_names{"value", {"false", "true"}};

}  // namespace

std::string Option::flag() const { return fmt::format("--{}{}", starts_on() ? "no-" : "", name); }

std::string Option::camel_key() const {
  std::string camel(key.empty() ? name : key);
  for (auto dash = camel.find('-'); dash != std::string::npos; dash = camel.find('-')) {
    camel.replace(dash, 2, 1, static_cast<char>(camel[dash + 1] & ~0x20));
  }
  return camel;
}

std::uint64_t OptionSet::parse_number(std::string_view text, std::uint64_t least,
                                      std::uint64_t greatest) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  if (is_number && value >= least && value <= greatest) return value;
  throw Error(fmt::format("{} is not a whole number from {} to {}", quote(text), least, greatest));
}

float OptionSet::parse_number(std::string_view text, float least, float greatest) {
  const std::optional<float> value = parse_float(text);
  if (value && *value >= least && *value <= greatest) return *value;
  throw Error(fmt::format("{} is not a number from {:g} to {:g}", quote(text), least, greatest));
}

std::string OptionSet::show_number(float value) { return fmt::format("{:g}", value); }

Option& OptionSet::add(Option option) {
  if (option.show) option.initial = option.show();
  return options_.emplace_back(std::move(option));
}

Option& OptionSet::flag(std::string_view name, bool& field, std::string_view help) {
  return bind(
      {.name = name, .type = Option::Type::flag, .help = std::string(help)}, field,
      [](const Option::Value& value) { return truth_names.parse(value.text); },
      [](bool value) { return std::string(truth_names[value]); });
}

Option& OptionSet::text(std::string_view name, std::string& field, std::string_view argument,
                        std::string_view help) {
  return bind(
      {.name = name, .help = std::string(help), .argument = argument}, field,
      [](const Option::Value& value) { return value.text; },
      [](const std::string& value) { return value; });
}

Option& OptionSet::texts(std::string_view name, std::vector<std::string>& field,
                         std::string_view argument, std::string_view help) {
  return add({.name = name,
              .count = Option::Count::list,
              .help = std::string(help),
              .argument = argument,
              .store = [&field](const Option::Value& value) { field.push_back(value.text); }});
}

Option& OptionSet::numbers(std::string_view name, std::vector<int>& field, int least, int greatest,
                           std::string_view help) {
  const auto store = [&field, least, greatest](const Option::Value& value) {
    field.push_back(static_cast<int>(parse_number(value.text, std::uint64_t(least), greatest)));
  };
  return add({.name = name,
              .type = Option::Type::integer,
              .count = Option::Count::list,
              .help = std::string(help),
              .argument = "N,...",
              .store = store});
}

Option& OptionSet::file(std::string_view name, std::optional<NamedText>& field,
                        std::string_view help) {
  return bind(
      {.name = name, .type = Option::Type::file, .help = std::string(help), .argument = "FILE"},
      field, [](const Option::Value& value) { return NamedText{value.file, value.text}; },
      [](const NamedText& value) { return value.name.empty() ? "FILE" : value.name; });
}

const Option* OptionSet::find(std::string_view name) const {
  const auto found = std::ranges::find(options_, name, &Option::name);
  return found == options_.end() ? nullptr : &*found;
}

void OptionSet::set(std::string_view name, Option::Value value) const {
  const bool is_negated = name.starts_with("no-");
  const Option* option = find(is_negated ? name.substr(3) : name);
  if (option == nullptr || (is_negated && option->type != Option::Type::flag)) {
    throw Error(fmt::format("unknown option {}", quote(name)));
  }
  // An error in a file names the file.
  if (!value.file.empty()) return option->store(value);
  try {
    if (is_negated) value.text = truth_names[!truth_names.parse(value.text)];
    option->store(value);
  } catch (const Error& error) {
    throw Error(fmt::format("--{}: {}", name, error.what()));
  }
}

}  // namespace trellis
