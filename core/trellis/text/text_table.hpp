#pragma once

#include <trellis/base/string_list.hpp>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// The pieces of a report in plain text.
namespace trellis {

/// `value` with that many decimals, the same in any locale.
std::string fixed_point(double value, int decimals);

/// `value` to six significant digits, without trailing zeros.
std::string short_number(double value);

/// A share from 0 to 1 as a number from 0.00 to 100.00.
std::string percent(double share);

/// "1 token", "12,345 tokens".
std::string counted(std::size_t count, std::string_view noun);

/// `text` with a space for each control character, so that it cannot steer a terminal, and with
/// U+FFFD for bytes that are not UTF-8, as a file's name may have.
std::string printable(std::string_view text);

/// About how many columns of a terminal valid UTF-8 `text` takes.
std::size_t display_width(std::string_view text);

/// Rows of cells, set in columns.
class TextTable {
 public:
  /// Each letter aligns one column, `l` to the left and `r` to the right. The last one repeats.
  explicit TextTable(std::string_view alignments) : alignments_(alignments) {}

  void add_row(std::initializer_list<std::string_view> cells);
  void add_row(const std::vector<std::string>& cells);
  std::string text() const;
  /// Removes the rows, and keeps the memory.
  void clear();

 private:
  struct Cell {
    std::size_t column = 0;
    std::size_t width = 0;
  };

  void add_cell(std::size_t column, std::string_view text);

  std::string alignments_;
  StringList texts_;
  std::vector<Cell> cells_;
  std::vector<std::size_t> row_ends_;
  std::vector<std::size_t> widths_;  // [columns]
};

}  // namespace trellis
