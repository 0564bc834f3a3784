#include <trellis/corpus/formats/table/text_rows.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/grid/column_plan.hpp>

#include <algorithm>

namespace trellis {
namespace {

/// Cuts the row at the front of the input, which it leaves unconsumed.
class RowCutter {
 public:
  RowCutter(Input& input, char separator) : input_(input), separator_(separator) {}

  /// Returns the offset of the row's end.
  std::size_t cut(std::vector<std::string>& cells) {
    cells.clear();
    for (std::size_t begin = 0;; ++begin) {
      if (cells.size() == limits::columns) {
        throw Error(where(), fmt::format("this row has more than {} cells", limits::columns));
      }
      std::string& cell = cells.emplace_back();
      const std::optional<std::size_t> closed =
          at(begin) == '"' ? unquote(begin, cell) : std::nullopt;
      std::size_t end = closed.value_or(begin);
      while (!ends_cell(at(end))) ++end;
      if (!closed) cell = input_.bytes().substr(begin, end - begin);
      if (at(end) != separator_) return end;
      begin = end;
    }
  }

  /// A zero byte past the end of the file.
  char at(std::size_t offset) {
    return offset < input_.bytes().size() || reaches(offset) ? input_.bytes()[offset] : '\0';
  }

 private:
  bool reaches(std::size_t offset) {
    if (offset > limits::line_bytes) {
      throw Error(where(), fmt::format("this row is longer than {} MiB; check its quotation marks",
                                       limits::line_bytes / limits::mebibyte));
    }
    while (offset >= input_.bytes().size()) {
      if (!input_.fill()) return false;
    }
    return true;
  }

  bool ends_cell(char byte) const {
    return byte == separator_ || byte == '\n' || byte == '\r' || byte == '\0';
  }

  /// The offset past the closing quote, if the cell ends there.
  std::optional<std::size_t> unquote(std::size_t offset, std::string& cell) {
    for (char byte = at(++offset); byte != '\0'; byte = at(++offset)) {
      if (byte == '"' && at(++offset) != '"') {
        return ends_cell(at(offset)) ? std::optional(offset) : std::nullopt;
      }
      cell += byte;
    }
    return std::nullopt;
  }

  Location where() const { return {input_.name(), input_.line() + 1}; }

  Input& input_;
  char separator_;
};

/// A name is short, and starts at its separator; what follows a comma in prose is neither.
bool could_be_header(const TextRow& row) {
  constexpr std::size_t longest = 40;
  return std::ranges::none_of(row.cells, [](std::string_view cell) {
    return cell.size() > longest || cell.starts_with(' ') || is_running_text(cell) ||
           is_span_label(cell) || parse_number(cell) ||
           cell.find_first_of(",;!?\t") != std::string_view::npos;
  });
}

std::optional<std::string> text_column_among(const std::vector<TextRow>& rows) {
  if (rows.size() < 2 || !could_be_header(rows[0])) return std::nullopt;
  const std::vector<std::string>& header = rows[0].cells;
  std::vector<std::size_t> texts(header.size());
  std::vector<std::size_t> bytes(header.size());
  std::size_t fitting = 0;
  for (const TextRow& row : std::span(rows).subspan(1)) {
    if (row.cells.size() != header.size()) continue;
    ++fitting;
    for (std::size_t column = 0; column < header.size(); ++column) {
      const std::string& cell = row.cells[column];
      const bool is_called_text = name_key(header[column]) == "text";
      texts[column] += is_running_text(cell) || (is_called_text && cell.find(' ') < cell.size());
      bytes[column] += cell.size();
    }
  }
  if (fitting * 2 < rows.size() - 1) return std::nullopt;
  std::optional<std::size_t> longest;
  for (std::size_t column = 0; column < header.size(); ++column) {
    const bool holds_texts = texts[column] * 2 >= fitting;
    const bool is_named = std::ranges::count(word_names(), name_key(header[column])) > 0;
    // A table of tokens may repeat the sentence on each row.
    if (is_named) return holds_texts ? std::optional(header[column]) : std::nullopt;
    if (holds_texts && (!longest || bytes[column] > bytes[*longest])) longest = column;
  }
  return longest && header.size() > 1 ? std::optional(header[*longest]) : std::nullopt;
}

}  // namespace

bool next_text_row(Input& input, char separator, TextRow& row) {
  RowCutter cutter(input, separator);
  if (cutter.at(0) == '\0') return false;
  const std::size_t end = cutter.cut(row.cells);
  std::size_t past = end;
  while (past < end + 2 && cutter.at(past) == '\r') ++past;
  if (cutter.at(past) == '\n') {
    ++past;
  } else {
    past = std::min(past, end + 1);
  }
  row.line = input.line() + 1;
  row.source = input.bytes().substr(0, end);
  row.ending = input.bytes().substr(end, past - end);
  input.consume(end);
  std::string_view rest;
  input.next_line(rest);
  return true;
}

std::vector<TextRow> first_text_rows(Lines lines, char separator) {
  constexpr std::size_t most_rows = 50;
  std::string text;
  for (const std::string& line : lines) (text += line) += '\n';
  Input input(bytes_of(text), "");
  std::vector<TextRow> rows;
  try {
    for (TextRow row; rows.size() < most_rows && next_text_row(input, separator, row);) {
      if (!row.is_empty()) rows.push_back(row);
    }
  } catch (const Error&) {
    return {};  // Past a limit, so it is no table with this separator.
  }
  return rows;
}

std::optional<std::string> find_text_column(Lines lines) {
  for (const char separator : table_separators) {
    if (auto name = text_column_among(first_text_rows(lines, separator))) return name;
  }
  return std::nullopt;
}

}  // namespace trellis
