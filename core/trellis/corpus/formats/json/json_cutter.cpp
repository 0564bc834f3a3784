#include <trellis/corpus/formats/json/json_cutter.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>

namespace trellis {
namespace {

constexpr std::string_view json_space = " \t\r\n";

Location next_place(const Input& input) { return {input.name(), input.line() + 1}; }

/// Whether the bracket at the front opens a pair such as ["Ana ran", {...}], and not a list of
/// them.
bool opens_pair(Input& input) {
  std::size_t next = 0;
  while ((next = input.bytes().find_first_not_of(json_space, 1)) == std::string_view::npos) {
    if (input.bytes().size() > limits::mebibyte || !input.fill()) return false;
  }
  return input.bytes()[next] == '"';
}

std::size_t measure_record(Input& input) {
  int depth = 0;
  bool in_string = false;
  bool is_escaped = false;
  for (std::size_t offset = 0; offset < limits::line_bytes; ++offset) {
    if (offset == input.bytes().size() && !input.fill()) return offset;  // The parser objects.
    const char byte = input.bytes()[offset];
    if (in_string) {
      if (byte == '\n') return offset + 1;  // Likewise.
      in_string = is_escaped || byte != '"';
      is_escaped = !is_escaped && byte == '\\';
    } else if (byte == '"') {
      in_string = true;
    } else if ((byte == '{' || byte == '[') && ++depth > limits::json_depth) {
      throw Error(next_place(input),
                  fmt::format("this record nests more than {} deep; check its brackets",
                              limits::json_depth));
    } else if ((byte == '}' || byte == ']') && --depth == 0) {
      return offset + 1;
    }
  }
  throw Error(next_place(input),
              fmt::format("this record is longer than {} MiB; check its brackets, or split it",
                          limits::line_bytes / limits::mebibyte));
}

}  // namespace

std::string_view JsonCutter::next(Input& input) {
  if (!find_record(input)) return {};
  const std::size_t length = measure_record(input);
  return input.bytes().substr(0, length);
}

void JsonCutter::skip(Input& input, std::size_t count) {
  if (skipped_ != nullptr) *skipped_ += input.bytes().substr(0, count);
  input.consume(count);
}

/// Moves to the bracket that opens the next record.
bool JsonCutter::find_record(Input& input) {
  constexpr std::string_view gap = "null";  // Some tools keep the place of a skipped record.
  while (!input.bytes().empty() || input.fill()) {
    const char byte = input.bytes().front();
    if (byte == '{' || (byte == '[' && (in_list_ || opens_pair(input)))) return true;
    while (byte == 'n' && input.bytes().size() < gap.size() && input.fill()) {
    }
    if (byte == (in_list_ ? ']' : '[')) {
      in_list_ = !in_list_;
    } else if (in_list_ && input.bytes().starts_with(gap)) {
      skip(input, gap.size() - 1);
    } else if (byte != ',' && json_space.find(byte) == std::string_view::npos) {
      throw Error(next_place(input),
                  "a record such as {\"tokens\": [...], \"tags\": [...]} should start here; "
                  "the file must hold a list of records, or one on each line");
    }
    skip(input, 1);
  }
  if (in_list_) {
    throw Error(next_place(input), "the list of records has no closing ]; is the file whole?");
  }
  return false;
}

nlohmann::json parse_json_record(std::string_view source, Location where) {
  try {
    return nlohmann::json::parse(source);
  } catch (const nlohmann::json::parse_error& error) {
    const std::size_t offset = std::clamp<std::size_t>(error.byte, 1, source.size()) - 1;
    where.line += std::ranges::count(source.substr(0, offset), '\n');
    const std::size_t from = offset - std::min<std::size_t>(offset, 20);
    throw Error(
        where, fmt::format("this is not valid JSON, near {}; check its quotes, commas and brackets",
                           quote(source.substr(from, 40))));
  } catch (const nlohmann::json::out_of_range&) {
    throw Error(where, "a number in this record is too large for JSON; correct it");
  }
}

}  // namespace trellis
