// Patterns as spaCy's EntityRuler saves them: {"label": "ORG", "pattern": "Acme"}, or with a list
// of token patterns. Like spaCy, it takes the names of attributes in either case, and passes over
// other members of the record, such as "id".
#include <trellis/patterns/pattern.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/corpus/formats/json/json_cutter.hpp>
#include <trellis/corpus/formats/json/json_members.hpp>

#include <algorithm>
#include <limits>
#include <optional>

namespace trellis {
namespace {

std::string in_capitals(std::string name) {
  for (char& byte : name) {
    if (byte >= 'a' && byte <= 'z') byte = static_cast<char>(byte - 'a' + 'A');
  }
  return name;
}

[[noreturn]] void refuse_json_value(std::string_view name, std::string_view wanted,
                                    const Json& value) {
  throw Error(fmt::format("{} takes {}, not {}", name, wanted, quote(value.dump())));
}

/// `test` says which form is meant, and whether its values are regular expressions.
void read_form_tests(const std::string& name, const Json& value, TokenSpec::FormTest test,
                     TokenSpec& spec) {
  if (value.is_string()) {
    test.values = {value.get<std::string>()};
    return spec.forms.push_back(std::move(test));
  }
  if (!value.is_object()) refuse_json_value(name, "a text, or {\"IN\": [...]}", value);
  for (const auto& member : value.items()) {
    const std::string key = in_capitals(member.key());
    const Json& operand = member.value();
    if (key == "REGEX" && !test.is_regex) {
      read_form_tests(key, operand, {.form = test.form, .is_regex = true}, spec);
    } else if (key != "IN" && key != "NOT_IN") {
      throw Error(fmt::format("{} has no test {}; use IN, NOT_IN{}", name, quote(member.key()),
                              test.is_regex ? "" : " or REGEX"));
    } else if (operand.is_array() && std::ranges::all_of(operand, &Json::is_string)) {
      spec.forms.push_back(
          {test.form, test.is_regex, key == "IN", operand.get<std::vector<std::string>>()});
    } else {
      refuse_json_value(key, "a list of texts", operand);
    }
  }
}

TokenSpec::LengthTest read_length_test(const std::string& key, const Json& operand) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  if (key == "IN" || key == "NOT_IN") {
    if (!operand.is_array() || !std::ranges::all_of(operand, &Json::is_number)) {
      refuse_json_value(key, "a list of numbers", operand);
    }
    TokenSpec::LengthTest test{key == "IN"};
    for (const Json& length : operand) {
      test.ranges.emplace_back(length.get<double>(), length.get<double>());
    }
    return test;
  }
  if (!operand.is_number()) refuse_json_value("LENGTH", "a number", operand);
  const auto bound = operand.get<double>();
  if (key == "==" || key == "!=") return {key == "==", {{bound, bound}}};
  if (key == ">=" || key == "<") return {key == ">=", {{bound, endless}}};
  if (key == "<=" || key == ">") return {key == "<=", {{-endless, bound}}};
  throw Error(
      fmt::format("LENGTH has no test {}; use ==, !=, <, <=, >, >=, IN or NOT_IN", quote(key)));
}

void read_length_tests(const Json& value, TokenSpec& spec) {
  if (!value.is_object()) return spec.lengths.push_back(read_length_test("==", value));
  for (const auto& member : value.items()) {
    spec.lengths.push_back(read_length_test(in_capitals(member.key()), member.value()));
  }
}

/// {n}, {n,m}, {n,} or {,m}; false for anything else.
bool read_repeat_counts(std::string_view text, PatternStep& step) {
  if (text.size() < 3 || text.front() != '{' || text.back() != '}' || text == "{,}") return false;
  text = text.substr(1, text.size() - 2);
  const std::size_t comma = text.find(',');
  const auto read = [](std::string_view digits, int fallback, int& count) {
    const std::optional<std::size_t> number = parse_index(digits);
    count = number ? static_cast<int>(std::min(*number, limits::pattern_tokens + 1)) : fallback;
    return number || digits.empty();
  };
  return read(text.substr(0, comma), 0, step.least) &&
         read(comma == std::string_view::npos ? text : text.substr(comma + 1),
              PatternStep::unbounded, step.most) &&
         (step.most == PatternStep::unbounded || step.least <= step.most);
}

void read_operator(const Json& value, PatternStep& step) {
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  if (text == "?" || text == "*" || text == "+") {
    step.least = text == "+" ? 1 : 0;
    step.most = text == "?" ? 1 : PatternStep::unbounded;
  } else if (text == "!") {
    step.spec.is_negated = true;
  } else if (!read_repeat_counts(text, step)) {
    refuse_json_value("OP", "?, *, +, !, {n}, {n,m}, {n,} or {,m}", value);
  }
}

void read_attribute(const std::string& given, const Json& value, PatternStep& step) {
  const std::string name = in_capitals(given);
  TokenSpec& spec = step.spec;
  if (name == "OP") return read_operator(value, step);
  if (name == "LENGTH") return read_length_tests(value, spec);
  if (name == "TEXT" || name == "ORTH") return read_form_tests(name, value, {}, spec);
  if (name == "LOWER") return read_form_tests(name, value, {TokenForm::lower}, spec);
  if (name == "SHAPE") return read_form_tests(name, value, {TokenForm::shape}, spec);
  const auto& flags = token_flag_names.names;
  const std::ptrdiff_t flag =
      std::ranges::find(flags, name == "SENT_START" ? "IS_SENT_START" : name) - flags.begin();
  if (flag == std::ssize(flags)) {
    throw Error(
        fmt::format("Trellis has no token attribute {}; use OP, TEXT, LOWER, SHAPE, LENGTH, {}",
                    quote(given), token_flag_names.list()));
  }
  if (!value.is_boolean()) refuse_json_value(name, "true or false", value);
  const TokenFlags bit = bit_of(static_cast<TokenFlag>(flag));
  spec.tested_flags |= bit;
  if (value.get<bool>()) spec.wanted_flags |= bit;
}

std::vector<PatternStep> read_pattern_steps(const Json& tokens) {
  if (tokens.empty()) throw Error("a list of token patterns is empty");
  std::vector<PatternStep> steps;
  std::size_t length = 0;
  for (const Json& token : tokens) {
    if (!token.is_object()) {
      refuse_json_value("a list of token patterns", "objects such as {\"LOWER\": \"acme\"}", token);
    }
    PatternStep& step = steps.emplace_back();
    for (const auto& member : token.items()) read_attribute(member.key(), member.value(), step);
    length += std::max({step.least, step.most, 1});
    if (length <= limits::pattern_tokens) continue;
    throw Error(fmt::format("a pattern may spell out at most {} tokens; use * or + for more",
                            limits::pattern_tokens));
  }
  return steps;
}

/// Our addition to spaCy's language: a token, a run of tokens, or a list of such runs.
/// `key` is a name_key().
void read_pattern_context(std::string_view key, const Json& value, Pattern& pattern) {
  PatternContext context{.is_wanted = !key.starts_with("not")};
  if (!context.is_wanted) key.remove_prefix(3);
  context.is_before = key == "precededby";
  if (!context.is_before && key != "followedby") return;
  const auto add_run = [&context](const Json& tokens) {
    std::vector<TokenSpec>& run = context.runs.emplace_back();
    for (PatternStep& step : read_pattern_steps(tokens)) {
      if (step.least != 1 || step.most != 1) {
        throw Error("the tokens before and after a match take no OP but !");
      }
      run.push_back(std::move(step.spec));
    }
  };
  if (!value.is_array()) {
    add_run(Json::array({value}));
  } else if (value.empty() || !std::ranges::all_of(value, &Json::is_array)) {
    add_run(value);
  } else {
    std::ranges::for_each(value, add_run);
  }
  pattern.contexts.push_back(std::move(context));
}

Pattern read_pattern_record(const Json& record) {
  const auto label = record.find("label");
  const auto body = record.find("pattern");
  if (label == record.end() || body == record.end()) {
    throw Error(R"(a pattern needs a label and a pattern: {"label": "ORG", "pattern": "Acme"})");
  }
  if (!label->is_string()) refuse_json_value("label", "a text", *label);
  Pattern pattern{.type = std::string(trim_blanks(label->get_ref<const std::string&>()))};
  if (body->is_string()) {
    pattern.phrase = body->get<std::string>();
  } else if (body->is_array()) {
    pattern.steps = read_pattern_steps(*body);
  } else {
    refuse_json_value("pattern", "a phrase, or a list of token patterns in [ ]", *body);
  }
  if (record.size() == 2) return pattern;
  for (const auto& member : record.items()) {
    read_pattern_context(name_key(member.key()), member.value(), pattern);
  }
  return pattern;
}

/// The cutter's own message would speak of corpora.
std::string_view next_pattern_record(JsonCutter& cutter, Input& input) {
  try {
    return cutter.next(input);
  } catch (const Error&) {
    if (!input.bytes().empty() && input.bytes().front() == '{') throw;
    throw Error({input.name(), input.line() + 1},
                input.bytes().empty() && cutter.is_in_list()
                    ? "the list of patterns has no closing ]; is the file whole?"
                    : R"(a pattern such as {"label": "ORG", "pattern": "Acme"} should start here)");
  }
}

}  // namespace

void read_json_patterns(const PatternSource& source, const PatternVisitor& visit) {
  Input input(bytes_of(source.text), source.name);
  JsonCutter cutter;
  for (std::string_view text; !(text = next_pattern_record(cutter, input)).empty();) {
    const Location where{source.name, input.line() + 1};
    const Json record = parse_json_record(text, where);
    input.consume(text.size());
    Pattern pattern;
    try {
      pattern = read_pattern_record(record);
    } catch (const Error& error) {
      throw Error(where, error.what());
    }
    pattern.line = where.line;
    visit(pattern);
  }
}

}  // namespace trellis
