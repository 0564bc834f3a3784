// Each format says what speaks for it in a file's first lines, and the strongest evidence wins.
// JSON alone is known by its first characters, since it may be one endless line.
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>

#include <algorithm>

namespace trellis {
namespace {

/// Nothing, if more of the text is needed to tell.
std::optional<bool> starts_as_json(std::string_view text) {
  constexpr std::string_view white_space = " \t\r\n";
  const std::size_t first = text.find_first_not_of(white_space);
  if (first == std::string_view::npos) return std::nullopt;
  if (text[first] != '{' && text[first] != '[') return false;
  const std::size_t second = text.find_first_not_of(white_space, first + 1);
  if (second == std::string_view::npos) return std::nullopt;
  const std::string_view followers = text[first] == '{' ? "\"'}" : "{\"]";
  return followers.find(text[second]) != std::string_view::npos || text.substr(first, 2) == "[[";
}

bool is_json_input(Input& input) {
  constexpr std::size_t furthest = 4096;
  std::optional<bool> answer;
  do {
    answer = starts_as_json(input.bytes().substr(0, furthest));
  } while (!answer && input.bytes().size() < furthest && input.fill());
  return answer.value_or(false);
}

Format likeliest_format(const Sample& sample, const ReadOptions& options) {
  std::pair<Evidence, std::string_view> best;
  for (const std::string_view name : format_names.names) {
    const Evidence evidence = handler_of(name).weigh(sample, options);
    if (evidence > best.first) best = {evidence, name};
  }
  return format_names.parse(best.second);
}

/// The format of a corpus that `text` clearly looks like, or else Format::text. A line or two of
/// prose passes for many formats, so this asks for more than likeliest_format() does.
Format resemblance(std::string_view text, const ReadOptions& options) {
  if (starts_as_json(text).value_or(false)) return Format::json;
  const std::vector<std::string> lines = Input(bytes_of(text), "").sample(false);
  const Sample sample{lines};
  const Format format = likeliest_format(sample, options);
  const Grid& grid = sample.grid;
  if (grid.width() > 1 && grid.holds_span_labels(grid.width() - 1)) return format;
  if (grid.rows().size() < 2) return Format::text;
  if (format != Format::columns) return format;
  const auto is_tag = [](std::string_view cell) {
    const auto is_upper = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
    return cell.size() > 1 && is_upper(cell[0]) && is_upper(cell[1]);
  };
  const bool is_word_list = grid.width() == 1 && grid.rows().size() >= 5;
  const bool has_columns =
      grid.width() > 1 && (grid.separator() == '\t' || grid.share(grid.width() - 1, is_tag) > 0.5);
  return is_word_list || has_columns ? format : Format::text;
}

/// Says so if raw text looks like a corpus, going by what has arrived: it never waits for more.
void doubt_text(Input& input, const ReadOptions& options) {
  if (!options.notice || !input.fill()) return;
  const Format format = resemblance(input.bytes(), options);
  if (format == Format::text) return;
  options.notice(
      located({input.name()}, fmt::format("reading this as raw text, though it looks like {}; if "
                                          "it is, add --input {}, and if not, --input text",
                                          format_names[format], format_names[format])));
}

}  // namespace

Format recognise_format(Input& input, const ReadOptions& options) {
  if (options.assumes_text) {
    doubt_text(input, options);
    return Format::text;
  }
  if (is_json_input(input)) return Format::json;
  return likeliest_format({input.sample(options.live)}, options);
}

}  // namespace trellis
