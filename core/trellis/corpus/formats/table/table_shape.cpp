// Finding a table in a file's first lines takes two steps.
//
// 1. Where does it start, and what separates its cells? find_table() first looks for a header that
//    it knows by its names, such as "sentence,word,tag". Failing that, it looks at the rows: a
//    table has as many separators on each, and its header, if any, is the row that is unlike the
//    others.
// 2. Which columns only number the rows, sentences and documents? find_ids() goes by each column's
//    name, and where the name says nothing, by its cells.
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/grid/column_plan.hpp>
#include <trellis/corpus/formats/table/table_shape.hpp>
#include <trellis/corpus/label_dialects.hpp>

#include <algorithm>
#include <array>

namespace trellis {
namespace {

/// What a column is for. `annotation` is anything else that is known of a word.
enum class ColumnRole : std::uint8_t { unknown, word, annotation, sentence, document, position };

/// Whether the user or the model has given this name to the words or the labels.
bool is_chosen(std::string_view key, const ReadOptions& options) {
  if (key.empty() || parse_index(key)) return false;
  if (key == name_key(options.word_column) || key == name_key(options.label_column)) return true;
  const std::optional<Layout>& layout = options.remembered;
  return layout && layout->format == Format::table &&
         (key == name_key(layout->word_column) || key == name_key(layout->label_column));
}

/// A chosen column counts as words, since either makes its line a header and itself no id.
ColumnRole role_by_name(std::string_view name, const ReadOptions& options) {
  constexpr auto positions = std::to_array<std::string_view>(
      {"id", "idx", "index", "unnamed0", "position", "tokenid", "wordid", "tokenindex"});
  const std::string key = name_key(name);
  const auto is_among = [&key](const auto& names) { return std::ranges::count(names, key) > 0; };
  if (is_among(word_names()) || is_chosen(key, options)) return ColumnRole::word;
  if (is_among(label_names()) || is_among(annotation_names())) return ColumnRole::annotation;
  if ((key.starts_with("sent") && key != "sentiment") || key == "sid") return ColumnRole::sentence;
  if (key.starts_with("doc")) return ColumnRole::document;
  return is_among(positions) ? ColumnRole::position : ColumnRole::unknown;
}

/// A known header names the words and one more thing, or else three things and nothing unknown.
/// Between spaces it must name nothing unknown, or any sentence with "word" and "tag" would be one.
bool is_known_header(const Cells& cells, char separator, const ReadOptions& options) {
  std::vector<ColumnRole> known;
  for (const std::string_view cell : cells) {
    if (const ColumnRole role = role_by_name(cell, options); role != ColumnRole::unknown) {
      known.push_back(role);
    } else if (is_span_label(cell) || (separator == ' ' && cell != "#")) {
      return false;
    }
  }
  if (known.size() > 2 && known.size() == cells.size()) return true;
  return known.size() >= 2 && std::ranges::count(known, ColumnRole::word) > 0;
}

/// Whether the lines above are CoNLL rows of this width, so that "word POS" is just one more.
bool continues_rows(Lines above, char separator, std::size_t width) {
  const Grid rows(above, separator, true);
  return (separator == ' ' || separator == '\t') && rows.width() == width &&
         rows.regularity() == 1 && !is_blank(above.back());
}

/// Gives an empty name to each column that the header leaves out: the row numbers that R writes
/// first, or the last columns, for which the header has only separators.
void complete_header(TableShape& shape, std::size_t header_cells, Lines lines) {
  const Grid rows(lines.subspan(shape.first_row), shape.separator, true);
  const bool has_row_numbers = rows.width() == header_cells + 1 && rows.regularity() == 1 &&
                               rows.counts_rows(0) && rows.rows().size() > 1;
  if (has_row_numbers) shape.header.insert(shape.header.begin(), "");
  shape.header.resize(std::max(shape.header.size(), std::min(header_cells, rows.width())));
}

std::optional<TableShape> find_by_header(Lines lines, const ReadOptions& options) {
  constexpr std::size_t most_title_lines = 20;
  Cells cells;
  std::string scratch;
  for (std::size_t index = 0; index < std::min(lines.size(), most_title_lines); ++index) {
    for (const char separator : {'\t', ',', ';', '|', ' '}) {
      if (lines[index].starts_with("# ") && separator == ' ') continue;
      if (!split_quoted(lines[index], separator, cells, scratch)) continue;
      const std::size_t header_cells = cells.size();
      drop_empty_tail(cells);
      if (cells.size() > limits::columns || !is_known_header(cells, separator, options)) continue;
      if (continues_rows(lines.first(index), separator, cells.size())) continue;
      TableShape shape{separator, index + 1, {cells.begin(), cells.end()}};
      complete_header(shape, header_cells, lines);
      return shape;
    }
  }
  return std::nullopt;
}

/// Whether a line is a header, judged by its having names where the rows have numbers or labels.
bool is_unlike_rows(const Cells& cells, const Grid& rows) {
  if (cells.size() != rows.width() || std::ranges::any_of(cells, is_span_label)) return false;
  const bool has_ids = cells.size() > 2 && (rows.groups_rows(0) || rows.counts_rows(0));
  if (has_ids && cells[0].find_first_of("0123456789") == std::string_view::npos) return true;
  // Labels such as NN, Other and B-X|B-Y are no names.
  const auto is_name = [](std::string_view cell) {
    return cell.size() > 2 && cell.find('|') == std::string_view::npos &&
           !may_stand_for_outside(cell) && !with_prefix_first(cell);
  };
  for (std::size_t column = 1; column < cells.size(); ++column) {
    if (is_name(cells[column]) && rows.share(column, is_span_label) == 1) return true;
  }
  const std::size_t last = cells.size() - 1;
  return is_name(cells[last]) && has_lower_case(cells[last]) &&
         rows.share(last, has_lower_case) == 0;
}

/// Whether tabbed lines have been through a spreadsheet, which quotes what CoNLL leaves bare.
bool has_spreadsheet_quotes(Lines lines) {
  bool found = false;
  Cells cells;
  for (const std::string& line : lines) {
    split_cells(line, '\t', cells);
    if (std::ranges::count(cells, "\"") > 0) return false;
    found |= cells.front() == R"("""")" || cells.front() == R"(",")" ||
             (cells.size() > 1 && std::ranges::all_of(cells, [](std::string_view cell) {
                return cell.size() > 2 && cell.front() == '"' && cell.back() == '"';
              }));
  }
  return found;
}

std::optional<TableShape> find_by_rows(Lines lines, char separator) {
  const Grid grid(lines, separator, true);
  if (grid.width() < 2 || grid.regularity() < 0.75) return std::nullopt;
  Cells cells;
  std::string scratch;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    split_quoted(lines[index], separator, cells, scratch);
    drop_empty_tail(cells);
    if (cells.size() < 2 || lines[index].starts_with('#') || is_docstart(lines[index])) continue;
    if (!is_unlike_rows(cells, Grid(lines.subspan(index + 1), separator, true))) break;
    return TableShape{separator, index + 1, {cells.begin(), cells.end()}};
  }
  // Tabs with no header are CoNLL columns, unless the rows have ids or a spreadsheet's quotes.
  const bool has_ids =
      grid.width() > 2 && grid.rows().size() > 2 && grid.groups_rows(0) && !grid.counts_rows(0);
  if (separator == '\t' && !has_ids && !has_spreadsheet_quotes(lines)) return std::nullopt;
  return TableShape{separator};
}

/// What a column that may hold ids is for. Only the first that groups rows holds sentence ids.
ColumnRole role_by_cells(const Grid& rows, std::size_t column, const TableIds& found) {
  if (!found.document && rows.names_documents(column)) return ColumnRole::document;
  if (!found.sentence && rows.groups_rows(column)) return ColumnRole::sentence;
  return rows.counts_rows(column) ? ColumnRole::position : ColumnRole::unknown;
}

}  // namespace

std::optional<TableShape> find_table(Lines lines, const ReadOptions& options) {
  if (auto shape = find_by_header(lines, options)) return shape;
  const Grid columns = Grid::of_columns(lines);
  if (columns.separator() == '\t' && columns.width() > 1) return find_by_rows(lines, '\t');
  // Sentences have commas too, but they have spaces that do not follow one.
  const auto is_cut = [](std::string_view cell) {
    return cell.ends_with(',') || cell.ends_with(';');
  };
  if (columns.width() > 1 && (columns.share(0, is_cut) < 0.9 || columns.rows().size() < 3)) {
    return std::nullopt;
  }
  if (auto shape = find_by_rows(lines, ';')) return shape;
  return find_by_rows(lines, ',');
}

TableIds find_ids(const TableShape& shape, const Grid& rows, const ReadOptions& options) {
  TableIds ids;
  const bool has_header = !shape.header.empty();
  const std::size_t width = has_header ? shape.header.size() : rows.width();
  for (std::size_t column = 0; column < std::min<std::size_t>(width, limits::columns); ++column) {
    const std::string name = has_header ? shape.header[column] : "";
    const std::string number = std::to_string(column);
    ColumnRole role = role_by_name(name, options);
    if (role == ColumnRole::word || number == options.word_column || number == options.label_column)
      continue;

    // Ids come before all data, and leave room for a word and a label; or they have no name.
    const bool is_leading = ids.all.size() == column && column + 2 < width;
    if (role == ColumnRole::sentence && ids.sentence && rows.counts_rows(column)) {
      role = ColumnRole::position;  // As "sentence_position" beside "sentence".
    } else if (role == ColumnRole::position) {
      const ColumnRole by_cells = role_by_cells(rows, column, ids);
      if (by_cells != ColumnRole::unknown) role = by_cells;
    } else if (role <= ColumnRole::annotation && (is_leading || (has_header && is_blank(name)))) {
      role = role_by_cells(rows, column, ids);
    }

    if (name_key(name) == "misc") ids.notes = column;
    if (role == ColumnRole::document) ids.document = column;
    if (role == ColumnRole::sentence) ids.sentence = column;
    if (role == ColumnRole::position) ids.position = column;
    const bool is_empty = name_key(name).empty() && rows.share(column, is_blank) == 1;
    if (role > ColumnRole::annotation || is_empty) ids.all.push_back(column);
  }
  return ids;
}

}  // namespace trellis
