#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Cutting a line into cells, and telling what a cell holds. Past limits::line_cells the rest of a
// line is one last cell, so that a line of nothing but separators takes little memory.
namespace trellis {

using Cells = std::vector<std::string_view>;

constexpr bool is_space_or_tab(char byte) { return byte == ' ' || byte == '\t'; }

inline bool is_blank(std::string_view line) {
  for (const char byte : line) {
    if (!is_space_or_tab(byte)) return false;
  }
  return true;
}

/// Whether it has a letter from a to z, as words do and tags seldom do.
inline bool has_lower_case(std::string_view cell) {
  return std::ranges::any_of(cell, [](char byte) { return byte >= 'a' && byte <= 'z'; });
}

/// The first byte is tested apart, which spares nearly every row a call to memcmp.
inline bool is_docstart(std::string_view line) {
  return line.starts_with('-') && line.starts_with("-DOCSTART-");
}

/// Replaces `cells` with what lies between runs of spaces and tabs.
void split_words(std::string_view line, Cells& cells);

/// Replaces `cells` with what lies between separators, less the spaces around it, unless spaces
/// are all that a cell holds. A space as the separator means split_words(). It is faster if
/// it may read `spare` bytes past the line's end.
void split_cells(std::string_view line, char separator, Cells& cells, std::size_t spare = 0);

/// Like split_cells(), with RFC 4180's quoting; `scratch` holds the text of quoted cells. False if
/// the line ends inside quotes.
bool split_quoted(std::string_view line, char separator, Cells& cells, std::string& scratch);

/// Removes empty cells from the end, for as long as there are more than `width`.
inline void drop_empty_tail(Cells& cells, std::size_t width = 0) {
  while (cells.size() > width && is_blank(cells.back())) cells.pop_back();
}

/// Whether a spreadsheet would run the cell as a formula, once any apostrophes that begin it were
/// gone. Tables are written with one more apostrophe before such a cell, and read with one fewer.
bool is_formula(std::string_view cell);

/// The whole cell as a number that is not negative, or as any finite number.
std::optional<std::size_t> parse_index(std::string_view cell);
std::optional<double> parse_number(std::string_view cell);

/// The number that ends an id, as in 7, 1-7 or s1_t7. Nothing for a word or a decimal number.
std::optional<std::size_t> serial_number(std::string_view cell);

/// Whether the line is one tag and nothing else, as <HEADLINE> or </s> is.
bool is_markup(std::string_view line);

/// Whether it has several words, as a sentence does and a token seldom does.
inline bool is_running_text(std::string_view cell) { return std::ranges::count(cell, ' ') > 1; }

/// The type with spaces in it that ends a row of `width` columns, as in "chef _ I-Job Title":
/// joins its cells into one, and says whether there was one.
bool join_spaced_label(Cells& cells, std::size_t width);

/// O, or a label such as B-PER. A bare B or I is too like a word to count.
bool is_span_label(std::string_view cell);

/// A column's name as it is compared: its letters and digits, with A to Z in lower case.
std::string name_key(std::string_view name);

}  // namespace trellis
