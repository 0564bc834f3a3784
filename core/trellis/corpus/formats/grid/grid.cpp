#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/grid/grid.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace trellis {
namespace {

bool has_inner_tab(std::string_view line) {
  const std::size_t last = line.find_last_not_of(" \t");
  return last != std::string_view::npos && line.find('\t') < last;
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
  for (const std::string& line : lines) {
    const bool may_be_comment = line.starts_with("# ") || line.starts_with("##") || line == "#";
    if (is_docstart(line) || is_metadata(line)) continue;
    if (!quoted && may_be_comment && !has_inner_tab(line)) continue;
    if (!quoted || !split_quoted(line, separator, cells, scratch)) {
      split_cells(line, separator, cells);
    }
    drop_empty_tail(cells);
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
  if (tabbed.width() > 1 && tabbed.regularity() == 1) return tabbed;
  Grid spaced(lines, ' ');
  // Columns that are lined up with several tabs, or with tabs and spaces, are regular only as
  // words.
  const bool tabs_win = tabbed.width() > 1 && (tabbed.width() == spaced.width() ||
                                               tabbed.regularity() >= spaced.regularity());
  return tabs_win || spaced.width() == 1 ? tabbed : spaced;
}

bool Grid::holds_filler(std::size_t column) const {
  return share(column, [](auto text) { return text.empty() || text == "-" || text == "_"; }) > 0.5;
}

bool Grid::counts_rows(std::size_t column) const {
  std::size_t in_step = 0;
  std::optional<std::size_t> previous;
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const std::optional<std::size_t> number = parse_index(cell(row, column));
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
  if (rows_.empty() || cell(0, column).find_first_of("0123456789") == std::string_view::npos) {
    return false;
  }
  std::size_t repeats = 0;
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    const std::string_view id = cell(row, column);
    if (!follows_blank_[row] && (id.empty() || id == cell(row - 1, column))) ++repeats;
  }
  return repeats * 3 >= rows_.size();
}

}  // namespace trellis
