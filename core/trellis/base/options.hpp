#pragma once

#include <trellis/base/names.hpp>

#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// An option is declared once, beside the field that it fills:
//
//     void Pruning::declare(OptionSet& options) {
//       options.number("prune", threshold, 0.0F, 100.0F, "Drop the weights that matter less");
//     }
//
// The command line's flags, JavaScript's keys and types, and the manual's tables all come from
// these declarations. A message names an option as --its-name, and each interface respells that.
namespace trellis {

/// A small file that the caller has read.
struct NamedText {
  std::string name;  ///< For messages.
  std::string text;
};

struct Option {
  /// The value of a `file` is a text file's contents, and that of a `model` a model file's bytes.
  enum class Type : std::uint8_t { flag, integer, number, choice, text, file, model };
  /// `pairs` is a list of values that each have a key: KEY=VALUE, or an object in JavaScript.
  enum class Count : std::uint8_t { one, list, pairs };

  struct Value {
    std::string text;  ///< "true" or "false" for a flag.
    std::string file;  ///< The name of the file that it came from, if any.
    std::string key;
  };

  std::string_view name;  ///< Such as "min-count". A flag that starts on is cleared by "no-NAME".
  Type type = Type::text;
  Count count = Count::one;
  std::string help;
  std::string_view argument;  ///< What the help calls its value, such as "N".
  std::vector<std::string_view> choices;
  double least = 0;
  double greatest = 0;
  std::string initial;  ///< The default. Empty if it has none, or one that depends on the rest.

  /// Its name in JavaScript, where that is not `name` in camelCase: "rules" for --rule.
  std::string_view key;
  std::string_view alias;  ///< Another flag for it, such as "--decoders".

  /// Checks a value, and stores it or adds it to the list.
  std::function<void(const Value&)> store;
  /// The field's value as text; empty while it is unset.
  std::function<std::string()> show;

  bool starts_on() const { return type == Type::flag && initial == "true"; }
  /// As the command line spells it: "--min-count", "--no-constraints".
  std::string flag() const;
  /// As JavaScript spells it: "minCount".
  std::string camel_key() const;
  /// Whether its field no longer holds the default.
  bool is_changed() const { return show && show() != initial; }
};

/// Options bound to the fields that they fill, which must outlive the set. A field may be a
/// std::optional, if its default depends on other things.
class OptionSet {
 public:
  Option& flag(std::string_view name, bool& field, std::string_view help);

  template <typename Field, typename Number>
  Option& number(std::string_view name, Field& field, Number least, Number greatest,
                 std::string_view help) {
    constexpr bool is_whole = std::integral<Number>;
    return bind(
        {.name = name,
         .type = is_whole ? Option::Type::integer : Option::Type::number,
         .help = std::string(help),
         .argument = is_whole ? "N" : "X",
         .least = static_cast<double>(least),
         .greatest = static_cast<double>(greatest)},
        field,
        [=](const Option::Value& value) {
          using Wide = std::conditional_t<is_whole, std::uint64_t, float>;
          return static_cast<Number>(
              parse_number(value.text, static_cast<Wide>(least), static_cast<Wide>(greatest)));
        },
        [](auto value) { return show_number(static_cast<Number>(value)); });
  }

  /// `names` must outlive the set.
  template <typename Field, typename Enum, std::size_t Count>
  Option& choice(std::string_view name, Field& field, const Names<Enum, Count>& names,
                 std::string_view help) {
    return bind(
        {.name = name,
         .type = Option::Type::choice,
         .help = std::string(help),
         .argument = "NAME",
         .choices = {names.names.begin(), names.names.end()}},
        field, [&names](const Option::Value& value) { return names.parse(value.text); },
        [&names](Enum value) { return std::string(names[value]); });
  }

  Option& text(std::string_view name, std::string& field, std::string_view argument,
               std::string_view help);
  Option& texts(std::string_view name, std::vector<std::string>& field, std::string_view argument,
                std::string_view help);
  Option& file(std::string_view name, std::optional<NamedText>& field, std::string_view help);
  Option& numbers(std::string_view name, std::vector<int>& field, int least, int greatest,
                  std::string_view help);
  /// Those with these names, of the options that `owner` declares.
  template <typename Owner>
  void some_of(Owner& owner, std::initializer_list<std::string_view> names) {
    OptionSet every;
    owner.declare(every);
    for (const std::string_view name : names) add(*every.find(name));
  }
  /// For anything else: `option` has its own store() and show().
  Option& add(Option option);

  const std::deque<Option>& all() const { return options_; }
  /// Null if there is none.
  const Option* find(std::string_view name) const;

  /// `name` may also be "no-" and a flag's name. Throws on an unknown name or a bad value, with a
  /// message that names the option.
  void set(std::string_view name, Option::Value value) const;

 private:
  static std::uint64_t parse_number(std::string_view text, std::uint64_t least,
                                    std::uint64_t greatest);
  static float parse_number(std::string_view text, float least, float greatest);
  static std::string show_number(float value);
  static std::string show_number(std::integral auto value) { return std::to_string(value); }

  template <typename Field, typename Parse, typename Show>
  Option& bind(Option option, Field& field, Parse parse, Show show) {
    option.store = [&field, parse](const Option::Value& value) { field = parse(value); };
    option.show = [&field, show] {
      if constexpr (requires { field.has_value(); }) {
        return field ? show(*field) : std::string();
      } else {
        return show(field);
      }
    };
    return add(std::move(option));
  }

  std::deque<Option> options_;
};

}  // namespace trellis
