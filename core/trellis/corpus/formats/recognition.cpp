// Each format says what speaks for it in a file's first lines, and the strongest evidence wins.
// JSON alone is known by its first characters, since it may be one endless line. Formats that are
// not read are refused first, lest they pass for columns. ../plausibility.cpp checks the result.
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/foreign_formats.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/table/text_rows.hpp>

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
  if (text[first] == '[' && text[second] == '[') {
    return second == first + 1 ? true : starts_as_json(text.substr(second));
  }
  const std::string_view followers = text[first] == '{' ? "\"'}" : "{\"]";
  return followers.find(text[second]) != std::string_view::npos;
}

Format likeliest_format(const Sample& sample, const ReadOptions& options) {
  std::pair<Evidence, std::string_view> best;
  for (const std::string_view name : format_names.names) {
    const Evidence evidence = handler_of(name).weigh(sample, options);
    if (evidence > best.first) best = {evidence, name};
  }
  return format_names.parse(best.second);
}

std::string advise_text_column(std::string_view name) {
  return fmt::format("to have each row back with its spans, add --text-column {}", quote(name));
}

/// A table with a text in each row, and no label for each word, would pass for a token on each row.
void refuse_rows_of_text(Lines lines, std::string_view file, const ReadOptions& options) {
  const std::optional<std::string> column = find_text_column(lines);
  if (!column || !options.word_column.empty()) return;
  throw Error({file}, options.needs_labels
                          ? fmt::format("each row has a whole text under {}, and no column has its "
                                        "spans or a label for each word; add one, or if each cell "
                                        "is one token, name the column with --word-column",
                                        quote(*column))
                          : fmt::format("each row of this table holds a text; {}, or to read the "
                                        "whole file as raw text, --input text",
                                        advise_text_column(*column)));
}

/// The format of a corpus that the sample clearly looks like, or else Format::text. A line or two
/// of prose passes for many formats, so this asks for more than likeliest_format() does.
Format resemblance(const Sample& sample, const ReadOptions& options) {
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
  const std::vector<std::string> lines = Input(bytes_of(input.bytes()), "").sample(false);
  if (const std::optional<std::string> column = find_text_column(lines)) {
    return options.notice(located(
        {input.name()},
        "reading this as raw text, though it looks like a table; " + advise_text_column(*column)));
  }
  const bool is_json = starts_as_json(input.bytes()).value_or(false);
  const Format format = is_json ? Format::json : resemblance({lines}, options);
  if (format == Format::text) return;
  options.notice(
      located({input.name()}, fmt::format("reading this as raw text, though it looks like {}; if "
                                          "it is, add --input {}{}, and if not, --input text",
                                          format_names[format], format_names[format],
                                          is_json ? " or --text-column NAME" : "")));
}

}  // namespace

bool is_json_input(Input& input) {
  constexpr std::size_t furthest = 4096;
  std::optional<bool> answer;
  do {
    answer = starts_as_json(input.bytes().substr(0, furthest));
  } while (!answer && input.bytes().size() < furthest && input.fill());
  return answer.value_or(false);
}

Format recognise_format(Input& input, const ReadOptions& options) {
  if (options.assumes_text) {
    doubt_text(input, options);
    return Format::text;
  }
  if (is_json_input(input)) return Format::json;
  const std::vector<std::string> lines = input.sample(options.live);
  refuse_text_format(lines, input.name());
  const Format format = likeliest_format({lines}, options);
  if (format == Format::text || format == Format::columns || format == Format::table) {
    refuse_rows_of_text(lines, input.name(), options);
  }
  return format;
}

}  // namespace trellis
