// JSON is known by its first characters, and the rest by a sample of lines,
// from the most particular format to the least: what is none of the others is columns or raw text.
#include <trellis/corpus/formats/recognition.hpp>

#include <trellis/corpus/formats/conllu.hpp>
#include <trellis/corpus/formats/table_shape.hpp>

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

/// The share of all cells from column `first` on that pass the test.
template <typename Test>
double share_of_cells(const Grid& grid, std::size_t first, Test test) {
  double passed = 0;
  double count = 0;
  for (const auto& row : grid.rows()) {
    for (std::size_t column = first; column < row.size(); ++column, ++count) {
      passed += test(row[column]) ? 1 : 0;
    }
  }
  return count == 0 ? 0 : passed / count;
}

/// Whether the cell is like "w[0]=the" or "length:3".
bool is_attribute(std::string_view cell) {
  const std::size_t colon = cell.rfind(':');
  if (colon != std::string_view::npos && colon > 0 && parse_number(cell.substr(colon + 1))) {
    return !parse_number(cell.substr(0, colon));
  }
  const std::string_view name = cell.substr(0, cell.find('='));
  if (name.empty() || name.size() == cell.size()) return false;
  // Morphological features have an equals sign too, after a capitalised word: Case=Nom.
  return name[0] < 'A' || name[0] > 'Z' ||
         name.find_first_of("0123456789[") != std::string_view::npos;
}

bool looks_like_conllu(Sample sample, const Grid& grid) {
  const auto may_start_line = [](std::string_view cell) {
    return cell.starts_with('#') || conllu::is_id(cell);
  };
  if (grid.share(0, may_start_line) <= 0.9) return false;
  const Grid rows = conllu::rows_of(sample);
  return rows.width() == conllu::width && rows.share(0, conllu::is_id) > 0.9 &&
         !rows.holds_span_labels(conllu::misc) && (rows.rows().size() < 3 || !rows.groups_rows(0));
}

bool looks_like_items(const Grid& grid) {
  if (grid.separator() != '\t' || grid.counts_rows(0)) return false;
  return share_of_cells(grid, 1, is_attribute) > 0.5 ||
         (grid.width() > 3 && grid.regularity() < 0.5 && !grid.holds_span_labels(grid.width() - 1));
}

bool looks_like_slashes(Sample sample) {
  const auto is_tagged = [](std::string_view item) {
    return item.size() > 2 && item.substr(1, item.size() - 2).find('/') != std::string_view::npos;
  };
  return share_of_cells(Grid(sample, ' '), 0, is_tagged) > 0.6;
}

bool looks_like_prose(const Grid& grid, const ReadOptions& options) {
  if (grid.separator() == '\t' || grid.rows().empty()) return false;
  std::size_t full_stops = 0;
  std::size_t words = 0;
  std::size_t labels = 0;
  for (const auto& row : grid.rows()) {
    const std::string& last = row.back();
    // In ". ." the stop is a tag.
    const bool has_stop = last.find_last_of(".!?") == last.size() - 1;
    full_stops += has_stop && row.front().back() != last.back() ? 1 : 0;
    words += has_lower_case(last) ? 1 : 0;
    labels += is_span_label(last) ? 1 : 0;
  }
  const std::size_t half = grid.rows().size() / 2;
  if (labels > half) return false;
  const bool is_regular = grid.regularity() > 0.9 && grid.rows().size() > 2;
  return grid.regularity() < 0.5 || full_stops > half ||
         (!options.needs_labels && words > half && !is_regular);
}

/// JSON below a remark or a Markdown fence, which its reader then points out.
bool has_json_below(Sample sample) {
  constexpr std::size_t most_lines = 4;
  for (std::size_t index = 1; index < std::min(sample.size(), most_lines); ++index) {
    const bool opens_list =
        sample[index] == "[" && index + 1 < sample.size() && sample[index + 1].ends_with('{');
    if (opens_list || (sample[index].starts_with("{\"") && sample[index].ends_with('}'))) {
      return true;
    }
  }
  return false;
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

Format recognise_format(Sample sample, const ReadOptions& options) {
  if (options.needs_labels && has_json_below(sample)) return Format::json;
  const Grid grid = Grid::of_columns(sample);
  if (looks_like_conllu(sample, grid)) return Format::conllu;
  if (looks_like_items(grid)) return Format::crfsuite;
  if (looks_like_slashes(sample)) return Format::slash;
  if (find_table(sample, options)) return Format::table;
  return looks_like_prose(grid, options) ? Format::text : Format::columns;
}

Format resemblance(std::string_view text, const ReadOptions& options) {
  if (starts_as_json(text).value_or(false)) return Format::json;
  const std::vector<std::string> sample = Input(bytes_of(text), "").sample(false);
  const Format format = recognise_format(sample, options);
  const Grid grid = Grid::of_columns(sample);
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

}  // namespace trellis
