#pragma once

#include <trellis/corpus/formats/grid/grid.hpp>
#include <trellis/corpus/reader.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace trellis {

/// How a table is laid out on its lines: perhaps a title, perhaps a header, then the rows.
struct TableShape {
  char separator = ',';
  std::size_t first_row = 0;        ///< The index of the line after the header.
  std::vector<std::string> header;  ///< Empty if there is none.
};

/// The shape of the table that the lines begin, if they look like one.
std::optional<TableShape> find_table(Lines lines, const ReadOptions& options);

/// The columns of a table that hold no data about the words.
struct TableIds {
  std::optional<std::size_t> sentence;
  std::optional<std::size_t> document;
  std::optional<std::size_t> position;  ///< Counts the rows.
  std::optional<std::size_t> notes;     ///< May say EndOfSentence, as in HIPE. It is not an id.
  std::vector<std::size_t> all;         ///< The ids, and columns that are empty.
};

TableIds find_ids(const TableShape& shape, const Grid& rows, const ReadOptions& options);

}  // namespace trellis
