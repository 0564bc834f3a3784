#include <trellis/text/text_table.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/text/unicode.hpp>

#include <utf8.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace trellis {
namespace {

bool is_printable_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

}  // namespace

std::string fixed_point(double value, int decimals) {
  // Away from a tie the digits are those of a whole number, which are far quicker to find.
  constexpr std::array<double, 5> powers{1, 10, 100, 1000, 10'000};
  const bool has_few = decimals > 0 && decimals < std::ssize(powers);
  const double scaled = has_few ? std::abs(value) * powers[decimals] : NAN;
  if (!(scaled < 1e9 && std::abs(scaled - std::rint(scaled)) < 0.499)) {
    return fmt::format("{:.{}f}", value, decimals);
  }
  std::array<char, 12> digits{};
  char* const end = digits.data() + digits.size();
  char* first = end;
  auto rest = static_cast<std::uint32_t>(std::rint(scaled));
  for (int place = 0; rest > 0 || place <= decimals; ++place, rest /= 10) {
    if (place == decimals) *--first = '.';
    *--first = static_cast<char>('0' + rest % 10);
  }
  if (std::signbit(value)) *--first = '-';
  return {first, end};
}

std::string short_number(double value) { return fmt::format("{:g}", value); }

std::string percent(double share) { return fixed_point(100 * share, 2); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string printable(std::string_view text) {
  if (is_printable_ascii(text)) return std::string(text);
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

void TextTable::add_cell(std::size_t column, std::string_view text) {
  // One huge cell juts out, and does not widen every row.
  constexpr std::size_t widest = 80;
  const bool is_plain = is_printable_ascii(text);
  texts_.push_back(is_plain ? text : std::string_view(printable(text)));
  const std::size_t width = is_plain ? text.size() : display_width(texts_[cells_.size()]);
  cells_.push_back({column, width});
  if (column == widths_.size()) widths_.push_back(0);
  widths_[column] = std::max(widths_[column], std::min(width, widest));
}

void TextTable::add_row(std::initializer_list<std::string_view> cells) {
  for (std::size_t column = 0; const std::string_view cell : cells) add_cell(column++, cell);
  row_ends_.push_back(cells_.size());
}

void TextTable::add_row(const std::vector<std::string>& cells) {
  for (std::size_t column = 0; const std::string& cell : cells) add_cell(column++, cell);
  row_ends_.push_back(cells_.size());
}

void TextTable::clear() {
  texts_.clear();
  cells_.clear();
  row_ends_.clear();
  widths_.clear();
}

std::string TextTable::text() const {
  constexpr std::size_t gap = 2;
  std::size_t most_bytes = texts_.bytes() + row_ends_.size();
  for (const Cell& cell : cells_) most_bytes += widths_[cell.column] + gap;
  // The cells are written over spaces, so that to pad is to move on.
  std::string text(most_bytes, ' ');
  char* next = text.data();
  for (std::size_t index = 0; const std::size_t end : row_ends_) {
    for (; index < end; ++index) {
      const auto [column, width] = cells_[index];
      const std::size_t padding = widths_[column] - std::min(widths_[column], width);
      const bool is_left = alignments_[std::min(column, alignments_.size() - 1)] == 'l';
      std::ranges::copy(texts_[index], next + (is_left ? 0 : padding));
      next += texts_[index].size() + padding + gap;
    }
    while (next != text.data() && next[-1] == ' ') --next;
    *next++ = '\n';
  }
  text.resize(next - text.data());
  return text;
}

}  // namespace trellis
