#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/byte_search.hpp>
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/text/unicode.hpp>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace trellis {
namespace {

inline std::string_view without_padding(std::string_view cell) {
  if (cell.empty() || (cell.front() != ' ' && cell.back() != ' ')) return cell;
  const std::size_t begin = cell.find_first_not_of(' ');
  if (begin == std::string_view::npos) return cell;
  return cell.substr(begin, cell.find_last_not_of(' ') + 1 - begin);
}

/// Appends the text of the quoted cell that opens at `offset` to `out`, and returns the offset
/// past its closing quote, if it has one.
std::optional<std::size_t> append_unquoted(std::string_view line, std::size_t offset,
                                           std::string& out) {
  for (++offset; offset < line.size(); ++offset) {
    if (line[offset] == '"') {
      ++offset;
      if (offset == line.size() || line[offset] != '"') return offset;
    }
    out += line[offset];
  }
  return std::nullopt;
}

/// Cells vary in length, so a loop over bytes mispredicts at the end of each. This has a bit for
/// each byte, and loops over the cells, whose number is the same on every row.
void split_short_line(std::string_view line, char separator, Cells& cells) {
  const bool by_words = separator == ' ';
  const std::uint64_t past_end = UINT64_MAX << line.size();
  const char* text = line.data();
  const std::uint64_t breaks = find_bytes(text, separator, by_words ? '\t' : separator) | past_end;
  std::uint64_t begins = (breaks << 1 | 1) & ~(past_end << 1);
  std::uint64_t ends = breaks;
  if (by_words) {
    begins &= ~breaks;
    ends &= ~breaks << 1;
  }
  cells.resize(std::popcount(begins));
  for (std::string_view& cell : cells) {
    cell = without_padding({text + std::countr_zero(begins), text + std::countr_zero(ends)});
    begins &= begins - 1;
    ends &= ends - 1;
  }
}

}  // namespace

void split_words(std::string_view line, Cells& cells) {
  cells.clear();
  const char* const end = line.data() + line.size();
  for (const char* next = line.data(); next != end;) {
    const char* const begin = next;
    if (cells.size() == limits::line_cells) next = end;
    while (next != end && !is_space_or_tab(*next)) ++next;
    if (next != begin) cells.emplace_back(begin, next - begin);
    if (next != end) ++next;
  }
}

void split_cells(std::string_view line, char separator, Cells& cells, std::size_t spare) {
  if (line.size() < searched_bytes && spare >= searched_bytes) {
    return split_short_line(line, separator, cells);
  }
  if (separator == ' ') return split_words(line, cells);
  cells.clear();
  const char* const end = line.data() + line.size();
  for (const char* next = line.data();; ++next) {
    const char* const begin = next;
    if (cells.size() == limits::line_cells) next = end;
    while (next != end && *next != separator) ++next;
    cells.push_back(without_padding({begin, next}));
    if (next == end) return;
  }
}

bool split_quoted(std::string_view line, char separator, Cells& cells, std::string& scratch) {
  if (separator == ' ' || line.find('"') == std::string_view::npos) {
    split_cells(line, separator, cells);
    return true;
  }
  cells.clear();
  scratch.clear();
  scratch.reserve(line.size());  // So that the views of it stay valid.
  const auto skip_spaces = [line](std::size_t offset) {
    return std::min(line.find_first_not_of(' ', offset), line.size());
  };
  for (std::size_t begin = 0; begin <= line.size();) {
    if (cells.size() == limits::line_cells) {
      cells.push_back(line.substr(begin));
      break;
    }
    std::size_t end = std::min(line.find(separator, begin), line.size());
    std::string_view cell = without_padding(line.substr(begin, end - begin));
    if (cell.starts_with('"')) {
      const std::size_t kept = scratch.size();
      const std::optional<std::size_t> closed = append_unquoted(line, skip_spaces(begin), scratch);
      if (!closed) return false;
      const std::size_t after = skip_spaces(*closed);
      if (after == line.size() || line[after] == separator) {
        cell = std::string_view(scratch).substr(kept);
        end = after;
      } else {
        scratch.resize(kept);  // The quote did not enclose the cell, so it is part of the text.
      }
    }
    cells.push_back(cell);
    begin = end + 1;
  }
  return true;
}

bool is_formula(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of("' \t\r\n"), cell.size()));
  const bool has_sign =
      cell.size() > 1 && (cell[0] == '=' || cell[0] == '+' || cell[0] == '-' || cell[0] == '@');
  return has_sign && !parse_number(cell);
}

std::optional<std::size_t> parse_index(std::string_view cell) {
  std::size_t value = 0;
  const auto result = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (result.ec != std::errc() || result.ptr != cell.data() + cell.size()) return std::nullopt;
  return value;
}

std::optional<double> parse_number(std::string_view cell) {
  double value = 0;
  const auto result = fast_float::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (result.ec != std::errc() || result.ptr != cell.data() + cell.size() ||
      !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::optional<std::size_t> serial_number(std::string_view cell) {
  if (!parse_index(cell) && parse_number(cell)) return std::nullopt;
  return parse_index(cell.substr(cell.find_last_not_of("0123456789") + 1));
}

bool is_markup(std::string_view line) {
  if (line.size() < 3 || line.front() != '<' || line.find('>') != line.size() - 1) return false;
  const char first = line[line[1] == '/' || line[1] == '?' ? 2 : 1];
  return unicode::ascii_lower(first) >= 'a' && unicode::ascii_lower(first) <= 'z' &&
         line.find('\t') == std::string_view::npos;
}

bool join_spaced_label(Cells& cells, std::size_t width) {
  if (width < 2 || cells.size() <= width) return false;
  std::string_view& label = cells[width - 1];
  const auto is_word = [](std::string_view cell) {
    return !is_span_label(cell) && cell.find_first_of("0123456789#=") == std::string_view::npos;
  };
  if (label.size() < 3 || !is_span_label(label) ||
      !std::ranges::all_of(std::span(cells).subspan(width), is_word)) {
    return false;
  }
  const std::string_view whole(&label.front(), &cells.back().back() + 1);
  if (whole.find('\t') != std::string_view::npos) return false;
  label = whole;
  cells.resize(width);
  return true;
}

bool is_span_label(std::string_view cell) {
  const std::optional<LabelParts> parts = split_label(cell);
  return parts && (parts->role == SpanRole::outside || !parts->type.empty());
}

std::string name_key(std::string_view name) {
  std::string key;
  for (const char byte : name) {
    const char lower = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    const bool is_ascii = static_cast<unsigned char>(byte) < 0x80;
    if (!is_ascii || (lower >= 'a' && lower <= 'z') || (byte >= '0' && byte <= '9')) key += lower;
  }
  return key;
}

}  // namespace trellis
