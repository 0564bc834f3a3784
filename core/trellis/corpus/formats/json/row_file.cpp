#include <trellis/corpus/formats/json/row_file.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/json/json_members.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

/// The column with that very name, or else with that name in any spelling, or with that number.
std::optional<std::size_t> find_named(const std::vector<std::string>& header,
                                      std::string_view name) {
  auto found = std::ranges::find(header, name);
  if (found == header.end() && !name_key(name).empty()) {
    found = std::ranges::find(header, name_key(name), name_key);
  }
  const std::size_t column =
      found == header.end() ? parse_index(name).value_or(SIZE_MAX) : found - header.begin();
  return column < header.size() ? std::optional(column) : std::nullopt;
}

/// The member, which may lie inside others, as in data.text; null if there is none.
const Json* find_nested(const Json& object, std::string_view path) {
  if (const auto found = object.find(path); found != object.end()) return &*found;
  const std::size_t dot = path.find('.');
  const auto outer = object.find(path.substr(0, dot));
  if (dot == std::string_view::npos || outer == object.end()) return nullptr;
  return find_nested(*outer, path.substr(dot + 1));
}

std::string list_quoted(const std::vector<std::string>& names) {
  constexpr std::size_t most = 20;
  std::vector<std::string> quoted;
  for (const std::string& name : names) {
    if (quoted.size() < most) quoted.push_back(quote(name));
  }
  return list_names(std::vector<std::string_view>(quoted.begin(), quoted.end()));
}

}  // namespace

RowFile::RowFile(Input input, std::optional<Format> format, std::string text_column,
                 std::string added)
    : input_(std::move(input)), text_column_(std::move(text_column)), added_(std::move(added)) {
  is_json_ = format ? format == Format::json : is_json_input(input_);
  if (!is_json_) {
    read_header();
    return;
  }
  const std::size_t first = input_.bytes().find_first_not_of(" \t\r\n");
  if (added_.empty()) cutter_.keep_gaps_in(skipped_);
  cutter_.next(input_);
  is_list_ = cutter_.is_in_list() || (first != std::string_view::npos && input_.bytes().empty());
  if (is_list_) opening_ = "[";
  if (added_.empty()) opening_ = input_.had_byte_order_mark() ? byte_order_mark : "";
}

void RowFile::read_header() {
  constexpr std::size_t most_titles = 20;
  std::string titles;
  std::vector<std::string> widest;
  for (std::size_t count = 0; count < most_titles; ++count) {
    // Only whole lines are looked at, and none past the header, which a pipe may not have sent.
    while (input_.bytes().find_first_of("\r\n") == std::string_view::npos &&
           input_.bytes().size() < limits::line_bytes && input_.fill()) {
    }
    const std::array line{
        std::string(input_.bytes().substr(0, input_.bytes().find_first_of("\r\n")))};
    for (const char separator : {',', '\t', ';', '|'}) {
      const std::vector<TextRow> rows = first_text_rows(line, separator);
      if (rows.empty()) continue;
      if (rows[0].cells.size() > widest.size() && (count == 0 || widest.size() < 2))
        widest = rows[0].cells;
      if (rows[0].cells.size() <= header_.size() || !find_named(rows[0].cells, text_column_))
        continue;
      header_ = rows[0].cells;
      separator_ = separator;
    }
    TextRow row;
    if (!next_text_row(input_, separator_, row)) break;
    if (header_.empty()) {
      titles += row.source + row.ending;
      continue;
    }
    column_ = *find_named(header_, text_column_);
    line_end_ = row.ending.empty() ? "\n" : row.ending;
    while (!added_.empty() && std::ranges::count(header_, added_) > 0) {
      added_.insert(0, "predicted_");
    }
    opening_ =
        fmt::format("{}{}{}{}", input_.had_byte_order_mark() ? byte_order_mark : "", titles,
                    row.source, added_.empty() ? row.ending : separator_ + added_ + line_end_);
    return;
  }
  throw Error({input_.name()}, widest.empty()
                                   ? "the file is empty"
                                   : fmt::format("there is no column {}; give --text-column {}",
                                                 quote(text_column_), list_quoted(widest)));
}

bool RowFile::read(TextRow& row) {
  if (!is_json_) {
    if (!next_text_row(input_, separator_, row)) return false;
    if (row.cells.size() <= header_.size()) return true;
    if (std::ranges::all_of(std::span(row.cells).subspan(header_.size()), &std::string::empty) &&
        row.source.ends_with(std::string(row.cells.size() - header_.size(), separator_))) {
      if (added_.empty()) return true;
      row.source.resize(row.source.size() - (row.cells.size() - header_.size()));
      row.cells.resize(header_.size());
      return true;
    }
    throw Error({name(), row.line},
                fmt::format("this row has {} cells where the header has {}; put quotes around a "
                            "cell that holds the separator",
                            row.cells.size(), header_.size()));
  }
  row.source = cutter_.next(input_);
  row.line = input_.line() + 1;
  input_.consume(row.source.size());
  if (!row.source.empty()) row.before = std::exchange(skipped_, {});
  return !row.source.empty();
}

RowFile::Content RowFile::content_of(const TextRow& row) const {
  if (!is_json_) return {column_ < row.cells.size() ? row.cells[column_] : ""};
  const Json object = parse_json_record(row.source, {name(), row.line});
  const Json* text = find_nested(object, text_column_);
  if (text == nullptr || text->is_structured()) {
    std::vector<std::string> keys;
    for (const auto& member : object.items()) {
      if (object.is_object() && member.value().is_string()) keys.push_back(member.key());
    }
    throw Error(
        {name(), row.line},
        fmt::format("this record has no text under {}; add it, or null{}{}", quote(text_column_),
                    keys.empty() ? "" : ", or give --text-column ", list_quoted(keys)));
  }
  Content content{text->is_string() ? text->get<std::string>()
                  : text->is_null() ? ""
                                    : text->dump(),
                  added_};
  while (object.contains(content.key)) content.key.insert(0, "predicted_");
  return content;
}

void RowFile::write(const TextRow& row, const Content& content, std::string_view value,
                    std::size_t index, std::string& out) const {
  if (is_json_) {
    if (is_list_) out += index == 0 ? "\n" : ",\n";
    out.append(row.source, 0, row.source.find_last_not_of(" \t\r\n", row.source.size() - 2) + 1);
    (((out += ",\"") += content.key) += "\":") += value;
    out += is_list_ ? "}" : "}\n";
    return;
  }
  out += row.source;
  // In a table of one column, an empty line is a row with no text.
  if (!row.source.empty() || header_.size() == 1) {
    out.append(header_.size() + 1 - row.cells.size(), separator_);
    append_table_cell(value, separator_, out);
  }
  out += row.ending.empty() ? line_end_ : row.ending;
}

void RowFile::write_redacted(const TextRow& row, const Content& content,
                             std::span<const Redaction> parts, std::string& out) const {
  if (is_json_) {
    return append_redacted_record(row.source, text_column_, content.text, parts, out += row.before);
  }
  append_redacted_row(row, separator_, column_, parts, out);
  out += row.ending;
}

void RowFile::write_for_doccano(const TextRow& row, const Content& content, std::string_view spans,
                                std::string& out) const {
  if (content.text.empty()) return;  // doccano refuses such a record.
  Json object = is_json_ ? parse_json_record(row.source, {name(), row.line}) : Json::object();
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    object[header_[column]] = row.cells[column];
  }
  const auto move_aside = [&object](std::string key) {
    Json old = std::move(object[key]);
    while (object.contains(key)) key.insert(0, "original_");
    object[key] = std::move(old);
  };
  const std::string& own_key = is_json_ ? text_column_ : header_[column_];
  if (own_key != "text" && object.contains("text")) move_aside("text");
  object.erase(own_key);
  object["text"] = content.text;
  if (object.contains("label") && !object["label"].is_array()) move_aside("label");
  if (object["label"].empty()) object["label"] = Json::parse(spans);
  (out += object.dump()) += '\n';
}

}  // namespace trellis
