#include <trellis/api/labelling/row_examples.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/json/json_members.hpp>
#include <trellis/corpus/formats/json/row_file.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

/// The first rows of a table, cut at the separator that suits them best.
struct TableStart {
  char separator = ',';
  std::size_t width = 1;
  std::size_t titles = 0;     ///< How many narrower rows come before these.
  std::vector<TextRow> rows;  ///< Only those that have that width.
  bool is_regular = false;
};

/// In prose a space follows each comma, and in a table it does not.
bool has_spaced_cells(const TextRow& row) {
  return std::ranges::any_of(std::span(row.cells).subspan(1),
                             [](const std::string& cell) { return cell.starts_with(' '); });
}

TableStart start_of_table(std::string_view text, const std::string& name) {
  const std::vector<std::string> lines = Input(bytes_of(text), name).sample(false);
  TableStart best;
  for (const char separator : table_separators) {
    const std::vector<TextRow> rows = first_text_rows(lines, separator);
    if (rows.empty()) continue;
    TableStart start{.separator = separator, .width = rows[rows.size() / 2].cells.size()};
    for (const TextRow& row : rows) {
      if (row.cells.size() == start.width) start.rows.push_back(row);
      if (start.rows.empty()) ++start.titles;
    }
    // The last row of a sample may be cut short.
    start.is_regular =
        start.rows.size() + start.titles + (rows.size() > 10 ? 1 : 0) >= rows.size() &&
        start.titles * 2 <= start.rows.size() &&
        std::cmp_less(std::ranges::count_if(start.rows, has_spaced_cells) * 2, start.rows.size());
    // Even a table of one column must have quotes around its commas.
    const bool is_better = best.rows.empty() || (best.width == 1 && separator == ',') ||
                           (start.is_regular && start.width > (best.is_regular ? best.width : 1));
    if (is_better) best = std::move(start);
  }
  return best;
}

/// Names are few words with no digits. Where one column is all, only a single word is taken for
/// one.
bool holds_names(const TextRow& row) {
  constexpr std::size_t longest = 40;
  return std::ranges::all_of(row.cells, [&row](const std::string& cell) {
    return cell.size() <= longest && !is_running_text(cell) &&
           (cell.empty() || !unicode::is_ascii_digit(cell[0])) &&
           (row.cells.size() > 1 || (cell.find(' ') == std::string::npos && is_ascii(cell)));
  });
}

/// Null if there is none. A spreadsheet pads a title above the header with empty cells.
const TextRow* header_among(const std::vector<TextRow>& rows) {
  constexpr std::ptrdiff_t most_titles = 5;
  const auto full = std::ranges::find_if(
      rows, [](const TextRow& row) { return std::ranges::none_of(row.cells, is_blank); });
  if (full != rows.end() && full - rows.begin() <= most_titles && holds_names(*full)) return &*full;
  return !rows.empty() && holds_names(rows[0]) ? rows.data() : nullptr;
}

struct ColumnSize {
  std::string name;
  std::size_t size = 0;
};

/// Words count for more than bytes, of which an address or a hash has many.
std::size_t weight_of_text(std::string_view text) {
  constexpr std::size_t word_weight = 20;
  return text.size() + word_weight * static_cast<std::size_t>(std::ranges::count(text, ' '));
}

void add_json_texts(const Json& object, const std::string& path, std::vector<ColumnSize>& sizes) {
  if (!object.is_object()) return;
  for (const auto& member : object.items()) {
    const std::string name = path + member.key();
    add_json_texts(member.value(), name + '.', sizes);
    if (!member.value().is_string()) continue;
    auto found = std::ranges::find(sizes, name, &ColumnSize::name);
    if (found == sizes.end()) found = sizes.insert(found, {.name = name});
    found->size += weight_of_text(member.value().get_ref<const std::string&>());
  }
}

std::vector<Json> first_json_records(std::string_view text, const std::string& name) {
  constexpr std::size_t most = 50;
  Input input(bytes_of(text), name);
  JsonCutter cutter;
  std::vector<Json> records;
  while (records.size() < most) {
    const std::string_view source = cutter.next(input);
    if (source.empty()) break;
    records.push_back(parse_json_record(source, {name, input.line() + 1}));
    input.consume(source.size());
  }
  return records;
}

std::string likeliest_text_column(const std::vector<ColumnSize>& sizes, const std::string& name) {
  if (sizes.empty()) throw Error({name}, "no row or record of this file has a text");
  const auto named = std::ranges::find_if(sizes, [](const ColumnSize& column) {
    return name_key(column.name) == "text" || column.name.ends_with(".text");
  });
  return (named != sizes.end() ? *named : std::ranges::max(sizes, {}, &ColumnSize::size)).name;
}

/// All that a table's row has beside its text, under `keys`, which are JSON strings.
std::string members_of_cells(const TextRow& row, std::string_view text,
                             const std::vector<std::string>& keys) {
  std::string members;
  const auto own = std::ranges::find(row.cells, text);
  for (std::size_t column = 0; column < std::min(keys.size(), row.cells.size()); ++column) {
    if (std::cmp_equal(column, own - row.cells.begin())) continue;
    members += fmt::format("{}:{},", keys[column], Json(row.cells[column]).dump());
  }
  return members;
}

/// The same for a JSON record.
std::string members_of_record(const RowFile& file, const TextRow& row,
                              const RowFile::Content& content) {
  std::string line;
  file.write_for_doccano(row, content, "[]", line);
  Json object = Json::parse(line);
  object.erase("text");
  object.erase("label");
  for (const std::string_view key : span_names()) {
    if (const auto found = object.find(key); found != object.end() && found->is_array()) {
      object.erase(found);
    }
  }
  if (object.empty()) return "";
  std::string members = object.dump().substr(1);
  members.back() = ',';
  return members;
}

std::optional<RowExamples> read_list_of_strings(std::string_view text) {
  const std::size_t first = text.find_first_not_of("\xef\xbb\xbf[ \t\r\n");
  if (first == std::string_view::npos || text[first] != '"') return std::nullopt;
  const Json list = Json::parse(text, nullptr, false);
  if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string)) return std::nullopt;
  RowExamples found;
  for (const Json& item : list) found.examples.push_back({.text = item.get<std::string>()});
  return found;
}

}  // namespace

bool has_json_lists(std::string_view text, const std::string& name) {
  if (read_list_of_strings(text)) return false;
  return std::ranges::any_of(first_json_records(text, name), [](const Json& record) {
    if (!record.is_object() || find_member(record, {"tokens", "words"}, &Json::is_array))
      return true;
    return std::ranges::any_of(record, [](const Json& value) {
      return value.is_array() && !value.empty() && value.front().is_structured();
    });
  });
}

bool is_table_of_texts(std::string_view text, const std::string& name) {
  if (find_text_column(Input(bytes_of(text), name).sample(false))) return true;
  const TableStart start = start_of_table(text, name);
  const std::string ending = name_key(name.substr(std::min(name.rfind('.'), name.size())));
  const bool is_named_table = ending == "csv" || ending == "tsv";
  if (!start.is_regular) return false;
  return is_named_table || (start.width > 1 && start.separator == '\t' && start.rows.size() > 1);
}

RowExamples read_row_examples(std::string_view text, const std::string& name,
                              const std::string& column) {
  Input probe(bytes_of(text), name);
  const bool is_json = is_json_input(probe);
  std::vector<ColumnSize> sizes;
  std::string headed;
  if (is_json) {
    if (std::optional<RowExamples> list = read_list_of_strings(text)) return *std::move(list);
    for (const Json& record : first_json_records(text, name)) add_json_texts(record, "", sizes);
  } else {
    const TableStart start = start_of_table(text, name);
    const TextRow* header = header_among(start.rows);
    const bool is_headed = header != nullptr;
    for (std::size_t index = 0; index < start.width && !start.rows.empty(); ++index) {
      ColumnSize& size = sizes.emplace_back();
      size.name = is_headed ? header->cells[index] : fmt::format("column {}", index + 1);
      for (const TextRow& row : start.rows) size.size += weight_of_text(row.cells[index]);
      if (!is_headed) (headed += size.name) += index + 1 < start.width ? start.separator : '\n';
    }
    if (!is_headed) text = headed += probe.whole();
  }

  RowExamples found{.column = column.empty() ? likeliest_text_column(sizes, name) : column};
  std::vector<std::string> keys;
  for (const ColumnSize& size : sizes) {
    found.columns.push_back(size.name);
    // doccano's format has these two for itself.
    const bool is_taken = size.name == "text" || size.name == "label";
    keys.push_back(Json(is_taken ? "original_" + size.name : size.name).dump());
  }
  RowFile file(Input(bytes_of(text), name), is_json ? Format::json : Format::table, found.column,
               "spans");
  for (TextRow row; file.read(row);) {
    RowFile::Content content = file.content_of(row);
    if (content.text.empty()) continue;
    std::string members =
        is_json ? members_of_record(file, row, content) : members_of_cells(row, content.text, keys);
    found.examples.push_back({.text = std::move(content.text), .members = std::move(members)});
  }
  return found;
}

}  // namespace trellis
