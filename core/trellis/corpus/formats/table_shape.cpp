// A table is known by its header: a line near the top that names a column of words and another
// that tables of words have. Where the names are in another language, or missing, it is known by
// its rows: each has as many commas or semicolons as the next, or a first column of sentence ids.
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/column_plan.hpp>
#include <trellis/corpus/formats/table_shape.hpp>

#include <algorithm>
#include <array>

namespace trellis {
namespace {

bool is_among(std::string_view key, std::span<const std::string_view> names) {
  return std::ranges::find(names, key) != names.end();
}

bool names_sentence(std::string_view key) {
  return (key.starts_with("sent") && key != "sentiment") || key == "sid";
}

bool names_document(std::string_view key) { return key.starts_with("doc"); }

bool names_position(std::string_view key) {
  constexpr auto names = std::to_array<std::string_view>(
      {"id", "idx", "index", "unnamed0", "position", "tokenid", "wordid", "tokenindex"});
  return is_among(key, names);
}

/// Whether the user or the model has given this name to the words or the labels.
bool is_chosen(std::string_view key, const ReadOptions& options) {
  const Layout& layout = options.remembered.value_or(Layout{});
  const bool recalls = layout.format == Format::table;
  return !key.empty() && !parse_index(key) &&
         (key == name_key(options.word_column) || key == name_key(options.label_column) ||
          (recalls &&
           (key == name_key(layout.word_column) || key == name_key(layout.label_column))));
}

bool is_known_header(const Cells& cells, char separator, const ReadOptions& options) {
  constexpr auto others = std::to_array<std::string_view>(
      {"pos", "postag", "upos", "xpos", "lemma", "chunk", "gold", "predicted", "class"});
  std::size_t known = 0;
  bool has_words = false;
  for (const std::string_view cell : cells) {
    const std::string key = name_key(cell);
    const bool is_word = is_among(key, word_names()) || is_chosen(key, options);
    has_words |= is_word;
    if (is_word || is_among(key, label_names()) || is_among(key, others) || names_sentence(key) ||
        names_document(key) || names_position(key)) {
      ++known;
    } else if (is_span_label(cell) || (separator == ' ' && cell != "#")) {
      return false;
    }
  }
  return has_words && known >= 2;
}

std::optional<TableShape> find_known_header(std::span<const std::string> lines,
                                            const ReadOptions& options) {
  constexpr std::size_t most_title_lines = 20;
  Cells cells;
  std::string scratch;
  for (std::size_t index = 0; index < std::min(lines.size(), most_title_lines); ++index) {
    for (const char separator : {'\t', ',', ';', '|', ' '}) {
      if (lines[index].starts_with("# ") && separator == ' ') continue;
      if (!split_quoted(lines[index], separator, cells, scratch)) continue;
      drop_empty_tail(cells);
      if (cells.size() > limits::columns || !is_known_header(cells, separator, options)) continue;
      // Lines of the same shape above it would make this a row that happens to hold such words.
      const Grid above(lines.first(index), separator, true);
      const bool is_row = above.width() == cells.size() && above.regularity() == 1 &&
                          (separator == ' ' || separator == '\t') && !is_blank(lines[index - 1]);
      if (!is_row) return TableShape{separator, index + 1, {cells.begin(), cells.end()}};
    }
  }
  return std::nullopt;
}

/// Whether a line is a header, judged by its having names where the rows have numbers or labels.
bool is_unlike_rows(const Cells& cells, const Grid& rows) {
  if (cells.size() != rows.width() || std::ranges::any_of(cells, is_span_label)) return false;
  const std::size_t last = cells.size() - 1;
  const bool has_ids = cells.size() > 2 && (rows.groups_rows(0) || rows.counts_rows(0));
  if (has_ids && cells[0].find_first_of("0123456789") == std::string_view::npos) return true;
  if (cells[last].size() < 3 || cells[last].find('|') != std::string_view::npos) return false;
  return rows.share(last, is_span_label) == 1 ||
         (has_lower_case(cells[last]) && rows.share(last, has_lower_case) == 0);
}

/// Whether tabbed lines have been through a spreadsheet, which quotes what CoNLL leaves bare.
bool is_quoted(std::span<const std::string> lines) {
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

/// Names the columns that a header leaves unnamed: the last ones, or the row names that R writes.
void complete_header(TableShape& shape, std::span<const std::string> lines) {
  const Grid rows(lines.subspan(shape.first_row), shape.separator, true);
  std::vector<std::string>& header = shape.header;
  Cells cells;
  std::string scratch;
  split_quoted(lines[shape.first_row - 1], shape.separator, cells, scratch);
  if (rows.width() == cells.size() + 1 && rows.regularity() == 1 && rows.counts_rows(0) &&
      rows.rows().size() > 1) {
    header.insert(header.begin(), "");
  }
  header.resize(std::max(header.size(), std::min(cells.size(), rows.width())));
}

std::optional<TableShape> find_by_rows(std::span<const std::string> lines, char separator) {
  const Grid grid(lines, separator, true);
  if (grid.width() < 2 || grid.regularity() < 0.75) return std::nullopt;
  Cells cells;
  std::string scratch;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    split_quoted(lines[index], separator, cells, scratch);
    drop_empty_tail(cells);
    if (cells.size() < 2 || lines[index].starts_with('#') || is_docstart(lines[index])) continue;
    if (is_unlike_rows(cells, Grid(lines.subspan(index + 1), separator, true))) {
      return TableShape{separator, index + 1, {cells.begin(), cells.end()}};
    }
    break;
  }
  const bool has_ids = grid.width() > 2 && grid.groups_rows(0) && !grid.counts_rows(0);
  const bool is_table =
      separator != '\t' || (has_ids && grid.rows().size() > 2) || is_quoted(lines);
  if (!is_table) return std::nullopt;
  return TableShape{separator};
}

}  // namespace

std::optional<TableShape> find_table(std::span<const std::string> lines,
                                     const ReadOptions& options) {
  if (auto shape = find_known_header(lines, options)) {
    complete_header(*shape, lines);
    return shape;
  }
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
  const std::size_t width = shape.header.empty() ? rows.width() : shape.header.size();
  bool before_words = true;
  for (std::size_t column = 0; column < std::min<std::size_t>(width, limits::columns); ++column) {
    const std::string key = shape.header.empty() ? "" : name_key(shape.header[column]);
    const bool is_unnamed = !shape.header.empty() && is_blank(shape.header[column]);
    const std::string number = std::to_string(column);
    const bool is_data = is_among(key, word_names()) || is_chosen(key, options) ||
                         number == options.word_column || number == options.label_column;
    const bool may_be_id =
        !is_data && (names_position(key) || is_unnamed || (before_words && column + 2 < width));
    const bool holds_sentence_ids = names_sentence(key)
                                        ? !is_data && !(ids.sentence && rows.counts_rows(column))
                                        : may_be_id && !ids.sentence && rows.groups_rows(column);
    if (!is_data && names_document(key)) {
      ids.document = column;
    } else if (holds_sentence_ids) {
      ids.sentence = column;
    } else if (may_be_id && (rows.counts_rows(column) || names_position(key))) {
      ids.position = column;
    } else if (is_data || !key.empty() || rows.share(column, is_blank) < 1) {
      before_words = false;
      continue;
    }
    ids.all.push_back(column);
  }
  return ids;
}

}  // namespace trellis
