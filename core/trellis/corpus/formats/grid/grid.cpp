#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/grid/grid.hpp>
#include <trellis/corpus/label_dialects.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

namespace trellis {
namespace {

bool has_inner_tab(std::string_view line) {
  const std::size_t last = line.find_last_not_of(" \t");
  return last != std::string_view::npos && line.find('\t') < last;
}

/// The number of cells in the first row that ends in a span label, and so has no space in its type.
std::size_t width_of_plain_rows(std::span<const std::string> lines) {
  Cells cells;
  for (const std::string& line : lines) {
    if (is_docstart(line) || line.starts_with('#') || line.starts_with('<')) continue;
    split_words(line, cells);
    if (!cells.empty() && is_span_label(cells.back())) return cells.size();
  }
  return 0;
}

/// A whole number, though a data frame may have made 1.0 of it.
std::optional<double> parse_count(std::string_view cell) {
  const std::optional<double> number = parse_number(cell);
  return number && *number >= 0 && *number == std::floor(*number) ? number : std::nullopt;
}

bool has_digit(std::string_view cell) {
  return cell.find_first_of("0123456789") != std::string_view::npos;
}

}  // namespace

bool is_metadata(std::string_view line) {
  if (!line.starts_with("# ")) return false;
  const std::size_t equals = line.find(" =", 2);
  return line.starts_with("# newdoc") || line.starts_with("# newpar") ||
         (equals != std::string_view::npos && equals < line.find('\t'));
}

Grid::Grid(std::span<const std::string> lines, char separator, bool quoted)
    : separator_(separator) {
  std::map<std::size_t, std::size_t> widths;
  Cells cells;
  std::string scratch;
  bool follows_blank = true;
  const std::size_t plain_width = separator == ' ' ? width_of_plain_rows(lines) : 0;
  for (const std::string& line : lines) {
    const bool may_be_comment = line.starts_with("# ") || line.starts_with("##") || line == "#";
    if (is_docstart(line) || is_metadata(line)) continue;
    if (!quoted && may_be_comment && !has_inner_tab(line)) continue;
    if (!quoted && is_markup(line)) continue;
    if (!quoted || !split_quoted(line, separator, cells, scratch)) {
      split_cells(line, separator, cells);
    }
    drop_empty_tail(cells);
    join_spaced_label(cells, plain_width);
    follows_blank |= cells.empty();
    if (cells.empty()) continue;
    follows_blank_.push_back(std::exchange(follows_blank, false));
    ++widths[cells.size()];
    cells.resize(std::min<std::size_t>(cells.size(), limits::columns));
    rows_.emplace_back(cells.begin(), cells.end());
  }
  std::size_t most = 0;
  for (const auto& [width, count] : widths) {
    if (count < most) continue;
    most = count;
    width_ = width;
    regularity_ = static_cast<double>(count) / static_cast<double>(rows_.size());
  }
}

Grid Grid::of_columns(std::span<const std::string> lines) {
  Grid tabbed(lines, '\t');
  // A tab that only indents the rows is no separator.
  const bool is_indented = tabbed.width() > 1 && tabbed.share(tabbed.width() - 2, is_blank) == 1 &&
                           tabbed.share(0, is_blank) == 1;
  if (tabbed.width() > 1 && tabbed.regularity() == 1 && !is_indented) return tabbed;
  Grid spaced(lines, ' ');
  if (is_indented && spaced.width() > 1) return spaced;
  // Columns that are lined up with several tabs, or with tabs and spaces, are regular only as
  // words.
  const bool tabs_win = tabbed.width() > 1 && (tabbed.width() == spaced.width() ||
                                               tabbed.regularity() >= spaced.regularity());
  return tabs_win || spaced.width() == 1 ? tabbed : spaced;
}

bool Grid::holds_span_labels(std::size_t column) const {
  const auto is_standard = [](std::string_view cell) {
    return is_span_label(cell) || with_prefix_first(cell);
  };
  const double standard = share(column, is_standard);
  if (standard == 0 || standard > 0.5) return standard > 0.5;
  const auto is_dialect = [](std::string_view cell) {
    return may_stand_for_outside(cell) || cell == "X";
  };
  return standard + share(column, is_dialect) > 0.9;
}

bool Grid::holds_filler(std::size_t column) const {
  return share(column, [](auto text) { return text.empty() || text == "-" || text == "_"; }) > 0.5;
}

bool Grid::counts_rows(std::size_t column) const {
  std::size_t in_step = 0;
  std::optional<double> previous;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const std::optional<double> number = parse_count(cell(row, column));
    if (number) {
      const bool restarts = *number <= 1 && (follows_blank_[row] || number != previous);
      const bool steps = previous ? *number == *previous + 1 : row + 1 < rows_.size();
      in_step += restarts || steps ? 1 : 0;
    }
    previous = number;
  }
  return in_step * 4 > rows_.size() * 3;
}

bool Grid::groups_rows(std::size_t column) const {
  if (rows_.empty() || !has_digit(cell(0, column))) return false;
  std::size_t repeats = 0;
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    const std::string_view id = cell(row, column);
    if (!follows_blank_[row] && (id.empty() || id == cell(row - 1, column))) ++repeats;
  }
  return repeats * 3 >= rows_.size();
}

template <typename Test>
double Grid::share_of_steps(std::size_t column, Test test) const {
  double passed = 0;
  double count = 0;
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    if (follows_blank_[row]) continue;
    passed += test(cell(row - 1, column), cell(row, column)) ? 1 : 0;
    ++count;
  }
  return count < 2 ? 0 : passed / count;
}

bool Grid::rises(std::size_t column) const {
  const auto is_higher = [](std::string_view above, std::string_view below) {
    return serial_number(above) && serial_number(above) < serial_number(below);
  };
  return share(column, serial_number) > 0.9 && share_of_steps(column, is_higher) > 0.9;
}

bool Grid::names_blocks(std::size_t column) const {
  return share_of_steps(column, std::equal_to()) == 1 &&
         (share(column, has_digit) == 1 ||
          (rows_.size() > 4 && share_of_steps(column + 1, std::equal_to()) < 0.5) ||
          counts_rows(column + 1));
}

bool Grid::names_documents(std::size_t column) const {
  if (!names_blocks(column)) return false;
  // One blank row inside a sentence is a slip, unless the count of its tokens starts again there.
  std::size_t crossings = 0;
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    if (!follows_blank_[row] || cell(row, column) != cell(row - 1, column)) continue;
    const std::optional<std::size_t> position = parse_index(cell(row, column + 1));
    if (++crossings > 1 || (position && *position <= 1)) return true;
  }
  return false;
}

}  // namespace trellis
