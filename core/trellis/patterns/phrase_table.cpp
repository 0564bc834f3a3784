// A dictionary as a spreadsheet saves it: a phrase and its type on each row. The separator is the
// one that cuts the first rows best. A header, with any titles above it, may name the two columns
// in either order and among others.
#include <trellis/patterns/pattern.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/corpus/formats/table/text_rows.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <span>

namespace trellis {
namespace {

using PhraseRows = std::span<const TextRow>;

struct PhraseColumns {
  char separator = '\t';
  std::size_t header_line = 0;  ///< 0 if there is no header.
  std::size_t phrase = 0;
  std::size_t type = 1;
  std::size_t width = 2;
};

std::size_t filled_cells(const TextRow& row) {
  return row.cells.size() - std::ranges::count_if(row.cells, is_blank);
}

/// Past the last cell that is filled.
std::size_t filled_width(const TextRow& row) {
  std::size_t width = row.cells.size();
  while (width > 0 && is_blank(row.cells[width - 1])) --width;
  return width;
}

/// A hashtag may be a phrase, and so a comment needs a space after its #.
bool is_phrase_comment(const TextRow& row) {
  return row.source.starts_with("# ") || row.source == "#" ||
         (row.line == 1 && row.source.starts_with("sep="));
}

std::vector<TextRow> first_phrase_rows(const PatternSource& source, char separator) {
  constexpr std::size_t most_rows = 50;
  Input input(bytes_of(source.text), source.name);
  std::vector<TextRow> rows;
  for (TextRow row; rows.size() < most_rows && next_text_row(input, separator, row);) {
    if (!row.is_empty() && !is_phrase_comment(row)) rows.push_back(row);
  }
  return rows;
}

std::optional<std::size_t> column_named(const TextRow& row,
                                        std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const std::string key = name_key(row.cells[column]);
      if (key == name || key == fmt::format("{}s", name)) return column;
    }
  }
  return std::nullopt;
}

std::optional<PhraseColumns> read_phrase_header(const TextRow& row, char separator) {
  const auto type = column_named(
      row, {"type", "label", "entitytype", "entitylabel", "tag", "category", "class", "kind"});
  auto phrase = column_named(row, {"phrase", "pattern", "text", "term", "name", "word", "keyword",
                                   "entity", "entityname", "mention", "value", "string", "token"});
  // Beside "type", any name will do for the other of two columns, such as "company".
  if (type && !phrase && filled_width(row) == 2) phrase = 1 - *type;
  if (!type || !phrase) return std::nullopt;
  return PhraseColumns{separator, row.line, *phrase, *type, filled_width(row)};
}

/// Types repeat, and phrases do not.
void check_column_order(const PatternSource& source, PhraseRows rows,
                        const PhraseColumns& columns) {
  std::set<std::string_view> phrases;
  std::set<std::string_view> types;
  bool phrases_are_capitals = true;
  bool types_are_capitals = true;
  for (const TextRow& row : rows) {
    if (filled_width(row) != columns.width) continue;
    phrases.insert(row.cells[columns.phrase]);
    types.insert(row.cells[columns.type]);
    phrases_are_capitals &= !has_lower_case(row.cells[columns.phrase]);
    types_are_capitals &= !has_lower_case(row.cells[columns.type]);
  }
  const auto is_listed = [&phrases](std::string_view type) { return phrases.contains(type); };
  constexpr auto usual =
      std::to_array<std::string_view>({"PER", "PERSON", "ORG", "LOC", "PRODUCT"});
  const bool look_like_types =
      phrases.size() < types.size() || std::ranges::any_of(usual, is_listed);
  if (!look_like_types || !phrases_are_capitals || types_are_capitals) return;
  throw Error({source.name, rows[0].line},
              "the first column looks like the types; put the phrase first, or add a header that "
              "names the columns \"type\" and \"phrase\"");
}

PhraseColumns find_phrase_columns(const PatternSource& source) {
  PhraseColumns columns;
  std::vector<TextRow> rows;
  std::ptrdiff_t most_cut = -1;
  for (const char separator : table_separators) {
    std::vector<TextRow> tried = first_phrase_rows(source, separator);
    const auto is_cut = [](const TextRow& row) { return filled_cells(row) >= 2; };
    // Only titles stand above a header, though a title may hold a separator.
    for (std::size_t index = 0, cut = 0; index < tried.size() && cut < 3; ++index) {
      const auto header = read_phrase_header(tried[index], separator);
      if (header && (cut == 0 || name_key(tried[index].cells[header->phrase]) == "phrase")) {
        return *header;
      }
      cut += is_cut(tried[index]) ? 1 : 0;
    }
    // A phrase may hold commas, so rows of two cells count for more than rows of three.
    const std::ptrdiff_t cut =
        std::ranges::count_if(tried, is_cut) + std::ranges::count(tried, 2, filled_cells);
    if (cut <= most_cut || (most_cut > 0 && columns.separator == '\t')) continue;
    most_cut = cut;
    columns.separator = separator;
    rows = std::move(tried);
  }
  // A sheet may start further right than its first column.
  const auto is_empty_there = [&columns](const TextRow& row) {
    return filled_width(row) > columns.width && is_blank(row.cells[columns.phrase]);
  };
  while (!rows.empty() && std::ranges::all_of(rows, is_empty_there)) {
    columns = {columns.separator, 0, columns.phrase + 1, columns.type + 1, columns.width + 1};
  }
  check_column_order(source, rows, columns);
  return columns;
}

}  // namespace

void read_phrase_table(const PatternSource& source, const PatternVisitor& visit) {
  const PhraseColumns columns = find_phrase_columns(source);
  Input input(bytes_of(source.text), source.name);
  Pattern pattern{.takes_any_apostrophe = true};
  for (TextRow row; next_text_row(input, columns.separator, row);) {
    if (row.line <= columns.header_line || row.is_empty() || is_phrase_comment(row)) continue;
    const auto cell = [&row](std::size_t column) {
      return column < row.cells.size() ? trim_blanks(row.cells[column]) : std::string_view();
    };
    if (filled_width(row) > columns.width) {
      throw Error({source.name, row.line},
                  fmt::format("{} has {}; put quotes around a phrase that holds the separator, or "
                              "add a header that names the columns \"phrase\" and \"type\"",
                              quote(row.source), counted(filled_width(row), "cell")));
    }
    if (cell(columns.phrase).empty() || cell(columns.type).empty()) {
      throw Error({source.name, row.line},
                  fmt::format("{} needs a phrase and a type, with a tab or a comma between them, "
                              "as in \"Acme,ORG\"",
                              quote(row.source)));
    }
    // Files that were joined repeat their header.
    if (columns.header_line > 0 && name_key(cell(columns.phrase)) == "phrase" &&
        read_phrase_header(row, columns.separator)) {
      continue;
    }
    pattern.phrase = cell(columns.phrase);
    pattern.type = cell(columns.type);
    pattern.line = row.line;
    visit(pattern);
  }
}

}  // namespace trellis
