// A table with a sentence on each row, and in another cell its labels: one for each word, or as
// character spans, as in Label Studio's CSV. A row is made a JSON record, and read as one.
//
//     text,labels
//     Mira left Tartu,B-PER O B-LOC
//     "['Ole', 'sleeps']","['B-PER', 'O']"
#include <trellis/base/format.hpp>
#include <trellis/base/lines.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/json/json_members.hpp>
#include <trellis/corpus/formats/json/json_record.hpp>
#include <trellis/corpus/formats/records/record_reader.hpp>
#include <trellis/corpus/formats/table/text_rows.hpp>

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

namespace trellis {
namespace {

/// Appends as JSON the Python string that opens at `offset`, and returns where it closes.
std::size_t append_python_string(std::string_view cell, std::size_t offset, std::string& json) {
  const char mark = cell[offset];
  json += '"';
  for (++offset; offset < cell.size() && cell[offset] != mark; ++offset) {
    const bool is_escape = cell[offset] == '\\' && offset + 1 < cell.size();
    const char byte = cell[is_escape ? ++offset : offset];
    if (is_escape && byte == 'x') {
      json += "\\u00";
    } else {
      json.append((is_escape && byte != '\'' && byte != 'U') || byte == '"' ? 1 : 0, '\\') += byte;
    }
  }
  json += '"';
  return offset;
}

/// A list as JSON, Python or NumPy prints one. Anything else gives a value that is no array.
Json parse_list(std::string_view cell) {
  cell = trim_blanks(cell);
  if (!cell.starts_with('[') || !cell.ends_with(']')) return {};
  std::string json;
  int depth = 0;
  bool follows_space = false;
  for (std::size_t offset = 0; offset < cell.size() && depth <= limits::json_depth; ++offset) {
    const char byte = cell[offset] == '(' ? '[' : cell[offset] == ')' ? ']' : cell[offset];
    if (static_cast<unsigned char>(byte) <= ' ') {
      follows_space = true;
      continue;
    }
    const auto is_among = [](char one, std::string_view all) { return all.find(one) < all.size(); };
    // NumPy has no commas.
    if (std::exchange(follows_space, false) && !is_among(json.back(), "[{,:") &&
        !is_among(byte, "]},:")) {
      json += ',';
    }
    depth += is_among(byte, "[{") ? 1 : is_among(byte, "]}") ? -1 : 0;
    if (byte == '"' || byte == '\'') {
      offset = append_python_string(cell, offset, json);
    } else {
      json += byte;
    }
  }
  return Json::parse(json, nullptr, false);
}

bool is_span_list(const Json& list) {
  if (!list.is_array() || list.empty()) return false;
  const Json& span = list.front();
  return span.is_array()
             ? span.size() > 2 && span[0].is_number()
             : static_cast<bool>(find_member(span, {"start", "startoffset", "begin", "startchar"},
                                             &Json::is_primitive));
}

/// The cell as a list: as it is written, or else cut at spaces or, for labels, at commas.
Json items_of(std::string_view cell, bool are_labels) {
  if (Json list = parse_list(cell); list.is_array()) return list;
  Cells items;
  split_words(cell, items);
  const auto is_cut = [](std::string_view item) { return item.size() > 1 && item.ends_with(','); };
  if (are_labels && !items.empty() && cell.size() > 1 &&
      std::ranges::all_of(std::span(items).first(items.size() - 1), is_cut)) {
    split_cells(trim_blanks(cell), ',', items);
  }
  return Json(std::vector<std::string>(items.begin(), items.end()));
}

struct RowsShape {
  char separator = ',';
  std::vector<std::string> names;  ///< The header's, or else numbers.
  std::size_t header_line = 0;
  std::size_t words = 0;
  std::size_t labels = 0;
  bool has_spans = false;
  std::vector<std::size_t> other_labels;
};

/// What the sampled cells of a column are like.
struct RowsColumn {
  std::vector<std::size_t> lengths;  ///< As lists; 0 where the row has no such cell.
  std::vector<std::size_t> label_lengths;
  std::size_t span_lists = 0;
  std::size_t label_lists = 0;  ///< Cells of several labels such as B-PER.
  std::size_t tag_lists = 0;    ///< Cells of several labels of any kind.
  std::size_t bytes = 0;

  RowsColumn(std::span<const TextRow> rows, std::size_t column) {
    for (const TextRow& row : rows) {
      const std::string_view cell =
          column < row.cells.size() ? std::string_view(row.cells[column]) : "";
      const Json labels = items_of(cell, true);
      lengths.push_back(items_of(cell, false).size());
      label_lengths.push_back(labels.size());
      bytes += cell.size();
      span_lists += is_span_list(labels) ? 1 : 0;
      if (labels.size() < 2 || std::ranges::any_of(labels, &Json::is_structured)) continue;
      const auto count = [&labels](auto test) {
        return static_cast<std::size_t>(std::ranges::count_if(labels, [&](const Json& label) {
          return static_cast<bool>(
              test(label.is_string() ? label.get<std::string>() : label.dump()));
        }));
      };
      const auto is_capitalised = [](std::string_view tag) { return tag >= "A" && tag < "["; };
      const bool are_spans = count(is_span_label) * 2 > labels.size();
      label_lists += are_spans ? 1 : 0;
      tag_lists +=
          are_spans || count(parse_index) == labels.size() ||
                  (count(has_lower_case) == 0 && count(is_capitalised) * 2 >= labels.size())
              ? 1
              : 0;
    }
  }

  std::size_t rows_matching(const RowsColumn& labels) const {
    std::size_t count = 0;
    for (std::size_t row = 0; row < lengths.size(); ++row) {
      count += lengths[row] > 1 && lengths[row] == labels.label_lengths[row] ? 1 : 0;
    }
    return count;
  }
};

/// The column that one of the names, or failing those the highest score, picks out.
template <typename Score>
std::size_t choose_column(const RowsShape& shape, const std::string& asked, Score score) {
  std::size_t best = 0;
  for (std::size_t column = 0; column < shape.names.size(); ++column) {
    if (!asked.empty() &&
        (name_key(asked) == name_key(shape.names[column]) || parse_index(asked) == column)) {
      return column;
    }
    if (score(column) > score(best)) best = column;
  }
  return best;
}

std::optional<RowsShape> find_rows_shape(std::span<const TextRow> rows, char separator,
                                         const ReadOptions& options) {
  constexpr std::size_t most_columns = 200;
  // Titles have fewer cells than the table.
  while (rows.size() > 1 && std::ranges::count_if(rows[0].cells, std::not_fn(is_blank)) < 2) {
    rows = rows.subspan(1);
  }
  if (rows.empty() || rows[0].cells.size() < 2 || rows[0].cells.size() > most_columns) return {};
  RowsShape shape{separator, rows[0].cells};
  const auto is_data = [](const std::string& cell) {
    const Json items = items_of(cell, true);
    return parse_list(cell).is_array() || items.size() > 3 ||
           (!items.empty() && is_span_label(items.back().get_ref<const std::string&>()));
  };
  if (rows.size() > 1 && std::ranges::none_of(shape.names, is_data)) {
    shape.header_line = rows[0].line;
    rows = rows.subspan(1);
  }
  std::vector<RowsColumn> columns;
  for (std::size_t column = 0; column < shape.names.size(); ++column) {
    if (shape.header_line == 0 || is_blank(shape.names[column]))
      shape.names[column] = std::to_string(column);
    columns.emplace_back(rows, column);
  }
  const auto is_named = [&](std::size_t column, std::span<const std::string_view> names) {
    return std::ranges::count(names, name_key(shape.names[column])) > 0;
  };
  shape.labels = choose_column(shape, options.label_column, [&](std::size_t column) {
    const RowsColumn& seen = columns[column];
    return std::tuple(seen.span_lists > 0, seen.tag_lists > 0 && is_named(column, label_names()),
                      seen.label_lists > 0, seen.tag_lists > 0, column);
  });
  const RowsColumn& labels = columns[shape.labels];
  shape.has_spans = labels.span_lists > 0;
  shape.words = choose_column(shape, options.word_column, [&](std::size_t column) {
    const RowsColumn& seen = columns[column];
    return std::tuple(column != shape.labels, seen.span_lists + seen.label_lists == 0,
                      shape.has_spans ? 0 : seen.rows_matching(labels),
                      is_named(column, word_names()), seen.bytes);
  });
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const RowsColumn& seen = columns[column];
    const bool could_be =
        seen.span_lists > 0 || (seen.tag_lists > 0 && columns[shape.words].rows_matching(seen) > 0);
    if (could_be && column != shape.labels && column != shape.words)
      shape.other_labels.push_back(column);
  }
  const std::size_t matching = columns[shape.words].rows_matching(labels);
  // One line of prose may pass for words and tags by chance.
  const std::size_t tagged = std::min(matching, labels.tag_lists);
  const bool has_lists =
      labels.label_lists * 2 >= rows.size() ||
      (tagged * 2 >= rows.size() && (tagged > 1 || is_named(shape.labels, label_names())));
  const bool is_sure = shape.has_spans || has_lists || (options.format && matching > 0);
  return is_sure && shape.words != shape.labels ? std::optional(shape) : std::nullopt;
}

std::optional<RowsShape> find_rows_shape(Lines lines, const ReadOptions& options) {
  for (const char separator : table_separators) {
    if (auto shape = find_rows_shape(first_text_rows(lines, separator), separator, options)) {
      return shape;
    }
  }
  return std::nullopt;
}

class RowsReader final : public RecordReader {
 public:
  RowsReader(Input input, const ReadOptions& options)
      : RecordReader(std::move(input), options, format_names.parse("rows")) {
    const std::optional<RowsShape> shape = find_rows_shape(input_.sample(false), options);
    if (!shape) {
      throw Error(at(0),
                  "no table of sentences starts here; give each row a text and its labels, as in "
                  "Ana ran,B-PER O");
    }
    shape_ = *shape;
    layout_.word_column = shape_.names[shape_.words];
    layout_.label_column = shape_.names[shape_.labels];
    choices_ = {mention_column(layout_.word_column), mention_column(layout_.label_column)};
    for (const std::size_t column : shape_.other_labels) {
      choices_.other_labels.push_back(quote(shape_.names[column]));
    }
    check_found(options.word_column, shape_.words);
    check_found(options.label_column, shape_.labels);
    parsing_ = options;
    parsing_.word_column = shape_.has_spans ? "text" : "tokens";
    parsing_.label_column = shape_.has_spans ? "spans" : "tags";
  }

 private:
  void check_found(const std::string& asked, std::size_t column) const {
    if (asked.empty() || name_key(asked) == name_key(shape_.names[column]) ||
        parse_index(asked) == column)
      return;
    const std::vector<std::string_view> names(shape_.names.begin(), shape_.names.end());
    throw Error(at(0),
                fmt::format("there is no column {}; choose {}", quote(asked), list_names(names)));
  }

  bool parse_more(std::deque<Record>& records) override {
    if (!next_text_row(input_, shape_.separator, row_)) return false;
    std::vector<std::string>& cells = row_.cells;
    const std::size_t width = shape_.names.size();
    if (row_.line <= shape_.header_line || row_.is_empty() || cells == shape_.names) return true;
    while (cells.size() > width && is_blank(cells.back())) cells.pop_back();
    if (cells.size() > width ||
        (!shape_.has_spans && cells.size() <= std::max(shape_.words, shape_.labels))) {
      refuse_row(row_.line, row_.source, cells.size(), width,
                 "complete the row, and put quotes around a cell that holds the separator");
    }
    cells.resize(width);
    Record record = parse_record(as_object(cells), at(row_.line), parsing_);
    if (!record.words.empty() || !record.annotated.text.empty())
      records.push_back(std::move(record));
    return true;
  }

  Json as_object(const std::vector<std::string>& cells) const {
    Json object = Json::object();
    for (std::size_t column = 0; column < cells.size() && shape_.header_line > 0; ++column) {
      const std::string key = name_key(shape_.names[column]);
      const bool is_read = column == shape_.words || column == shape_.labels ||
                           key == parsing_.word_column || key == parsing_.label_column;
      if (!is_read) object[shape_.names[column]] = cells[column];
    }
    const std::string& labels = cells[shape_.labels];
    if (!shape_.has_spans) {
      object["tokens"] = items_of(cells[shape_.words], false);
      Json& tags = object["tags"] = items_of(labels, true);
      for (Json& tag : tags) {
        const auto number =
            tag.is_string() ? parse_index(tag.get_ref<const std::string&>()) : std::nullopt;
        if (number && labels.find_first_not_of("0123456789 ,") == std::string::npos) tag = *number;
      }
      return object;
    }
    object["text"] = cells[shape_.words];
    object["spans"] = is_blank(labels) ? Json::array() : parse_list(labels);
    if (!object["spans"].is_array()) {
      throw Error(
          at(row_.line),
          fmt::format("{} is not a list of spans; write one as [[0, 3, \"PER\"]]", quote(labels)));
    }
    return object;
  }

  RowsShape shape_;
  ReadOptions parsing_;  ///< For the records that rows become.
  TextRow row_;
};

Evidence weigh_rows(const Sample& sample, const ReadOptions& options) {
  return find_rows_shape(sample.lines, options) ? Evidence::row_shapes : Evidence::none;
}

}  // namespace

const FormatHandler rows_format{.weigh = weigh_rows, .open = open_as<RowsReader>};

}  // namespace trellis
