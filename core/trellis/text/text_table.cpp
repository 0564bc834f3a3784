#include <trellis/text/text_table.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/text/unicode.hpp>

#include <utf8.h>

#include <algorithm>
#include <utility>

namespace trellis {

std::string fixed_point(double value, int decimals) {
  return fmt::format("{:.{}f}", value, decimals);
}

std::string short_number(double value) { return fmt::format("{:g}", value); }

std::string percent(double share) { return fixed_point(100 * share, 2); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  const std::string valid = utf8::replace_invalid(text);
  std::string shown;
  for (std::size_t offset = 0; offset < valid.size();) {
    const char32_t code = unicode::next(valid, offset);
    unicode::append(unicode::is_blank(unicode::category(code)) ? U' ' : code, shown);
  }
  return shown;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t code = unicode::next(text, offset);
    if (unicode::is_attached(unicode::category(code))) continue;
    // From the CJK radicals to Hangul, the full-width forms, and emoji.
    const bool is_wide =
        (code >= 0x2e80 && code <= 0xd7a3) || (code >= 0xff01 && code <= 0xff60) || code >= 0x1f300;
    width += is_wide ? 2 : 1;
  }
  return width;
}

void TextTable::add_row(std::vector<std::string> cells) {
  // One huge cell juts out, and does not widen every row.
  constexpr std::size_t widest = 80;
  widths_.resize(std::max(widths_.size(), cells.size()));
  for (std::size_t column = 0; column < cells.size(); ++column) {
    cells[column] = printable(cells[column]);
    widths_[column] = std::max(widths_[column], std::min(display_width(cells[column]), widest));
  }
  rows_.push_back(std::move(cells));
}

std::string TextTable::text() const {
  std::string text;
  for (const std::vector<std::string>& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::size_t padding =
          widths_[column] - std::min(widths_[column], display_width(row[column]));
      const bool is_left = alignments_[std::min(column, alignments_.size() - 1)] == 'l';
      text.append(is_left ? 0 : padding, ' ')
          .append(row[column])
          .append(is_left ? padding + 2 : 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace trellis
