#pragma once

#include <trellis/corpus/formats/grid/grid.hpp>
#include <trellis/corpus/formats/input.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// Tables whose cells hold whole texts. Offsets point into those, so each byte of a cell is kept:
// its spaces, and its line ends as they were written.
namespace trellis {

inline constexpr std::array table_separators{'\t', ',', ';', '|'};

struct TextRow {
  std::string source;  ///< As the file has it, but for its line end.
  std::string ending;  ///< Empty where the file ends without one.
  std::string before;  ///< For a JSON record that is to be redacted: what lies before it.
  std::vector<std::string> cells;
  std::size_t line = 0;

  bool is_empty() const { return std::ranges::all_of(cells, is_blank); }
};

/// Consumes a row, quoted as in RFC 4180; false at the end of the file. A quotation mark that does
/// not enclose its whole cell is part of the text.
bool next_text_row(Input& input, char separator, TextRow& row);

/// The first rows that are not empty. The last may be cut short.
std::vector<TextRow> first_text_rows(Lines lines, char separator);

/// If the lines begin a table with a header and a text in each row: the name of that column.
std::optional<std::string> find_text_column(Lines lines);

}  // namespace trellis
