#include <trellis/patterns/pattern.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/input.hpp>

#include <utf8.h>

#include <algorithm>
#include <array>

namespace trellis {
namespace {

/// A phrase may itself start with a bracket.
bool starts_as_json_patterns(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  const auto skip_blanks = [&text] {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  };
  skip_blanks();
  if (!text.starts_with('[')) return text.starts_with('{');
  text.remove_prefix(1);
  skip_blanks();
  return text.find_first_of("{[]") == 0;
}

/// The readers' own message would offer --encoding, which is for the text.
void require_pattern_encoding(const PatternSource& source) {
  const std::string_view text = source.text;
  const std::size_t fault = std::min(utf8::find_invalid(text), text.find('\0'));
  if (fault == std::string_view::npos) return;
  throw Error(
      {source.name, 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, fault), '\n'))},
      "this is not UTF-8 text; save the patterns as UTF-8, which Excel calls \"CSV UTF-8\"");
}

}  // namespace

void read_patterns(const PatternSource& source, const PatternVisitor& visit) {
  if (source.text.size() > limits::pattern_bytes) {
    throw Error({source.name}, fmt::format("a file of patterns may have at most {} MiB",
                                           limits::pattern_bytes / limits::mebibyte));
  }
  require_pattern_encoding(source);
  bool is_empty = true;
  const auto read = starts_as_json_patterns(source.text) ? read_json_patterns : read_phrase_table;
  read(source, [&](const Pattern& pattern) {
    is_empty = false;
    visit(pattern);
  });
  if (is_empty) throw Error({source.name}, "there are no patterns here");
}

PatternSource shipped_patterns() {
  // The build makes this from models/en-values.jsonl.
  static constexpr auto lines = std::to_array<std::string_view>({
#include <en_values.inc>
  });
  PatternSource source{.name = std::string(shipped_patterns_name), .is_shipped = true};
  for (const std::string_view line : lines) {
    if (!line.empty()) (source.text += line) += '\n';
  }
  return source;
}

}  // namespace trellis
