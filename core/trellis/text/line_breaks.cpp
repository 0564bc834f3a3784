// A line break alone says little: mail and PDFs wrap in mid-sentence, while headings, lists and
// chats end sentences with nothing else. Three things mark a wrapped line. It is full: the next
// word would not have fitted. The next line does not start anew, with a bullet or a word such as
// "The". And a full stop follows within a few lines, which is as far as this looks.
#include <trellis/text/line_breaks.hpp>

#include <trellis/text/word_lists.hpp>

#include <algorithm>
#include <string_view>

namespace trellis::scanning {
namespace {

using unicode::is_blank;
using unicode::is_one_of;

// Widths, in characters. Nobody wraps below the first or above the last.
constexpr std::size_t narrowest_wrap = 15;
constexpr std::size_t usual_wrap = 40;
constexpr std::size_t widest_wrap = 132;

/// Whether a bullet, an item's number, a table's rule or a speaker's name starts the line.
bool starts_item(Window& text, std::size_t begin) {
  const Character first = text.at(begin);
  if (is_one_of(first.code, U"•◦▪‣●·|>")) return true;
  if (is_one_of(first.code, U"-*+#=_–—")) return !text.has_word_at(first.end);
  if (first.code == '[') return text.category(first.end) == Category::digit;
  const std::size_t number = first.code == '(' ? first.end : begin;
  const std::size_t end = text.skip(number, unicode::is_word_part);
  const char mark = text.byte(end);
  if (end == number || !is_one_of(mark, U".):") || !is_blank(text.category(end + 1))) return false;
  if (mark == ':') return first.category != Category::lower;
  // A number alone on its line is the end of a sentence.
  if (text.category(text.skip_spaces(end + 1)) == Category::line_break) return false;
  if (text.category(number) == Category::digit) return end - number <= 2;
  return end - number == 1 && (mark == ')' || first.category == Category::lower);
}

/// The characters from `offset` to the first whose category `stops`, counted up to just past the
/// widest wrap.
std::size_t width_until(Window& text, std::size_t offset, bool (*stops)(Category)) {
  std::size_t width = 0;
  for (Character next = text.at(offset); !stops(next.category) && width <= widest_wrap;
       next = text.at(next.end)) {
    width += unicode::is_attached(next.category) ? 0 : 1;
  }
  return width;
}

std::size_t line_width(Window& text, std::size_t offset) {
  return width_until(text, offset, [](Category found) { return found == Category::line_break; });
}

/// Whether the paragraph has a full stop in the few lines from `offset`.
bool stop_follows(Window& text, std::size_t offset) {
  constexpr int most_lines = 6;
  const std::size_t limit = offset + most_lines * widest_wrap;
  for (int lines = 0; lines < most_lines && offset < limit;) {
    const Character next = text.at(offset);
    if (next.category == Category::terminal && (next.code >= 0x80 || !text.has_word_at(next.end))) {
      return true;
    }
    if (next.category != Category::line_break) {
      offset = next.end;
      continue;
    }
    offset = text.skip_spaces(text.skip_line_break(offset));
    if (text.category(offset) == Category::line_break || starts_item(text, offset)) return false;
    ++lines;
  }
  return false;
}

/// Whether the line looks as if the first word of the next, at `next`, did not fit on it.
bool is_full(Window& text, const OpenLine& line, std::size_t next) {
  const std::size_t next_width = line_width(text, next);
  // Where the line began is out of sight, but that it holds two sentences says enough.
  if (line.is_partial) return next_width <= widest_wrap;
  const std::size_t width = line_width(text, line.range.begin);
  const std::size_t word =
      text.category(next) == Category::ideograph ? 1 : width_until(text, next, is_blank);
  // A proportional font makes lines of one width differ in their number of characters.
  return width >= narrowest_wrap && width <= widest_wrap &&
         (width + 1 + word) * 5 >= next_width * 4;
}

/// Whether the line has capitals, and no word that starts in lower case.
bool is_title(Window& text, const OpenLine& line) {
  if (line.is_partial || line.is_sequel || text.category(line.range.begin) != Category::upper) {
    return false;
  }
  for (std::size_t offset = line.range.begin; offset < line.range.end; ++offset) {
    if (text.byte(offset) == ' ' && text.category(offset + 1) == Category::lower) return false;
  }
  return line.range.end - line.range.begin < usual_wrap;
}

}  // namespace

bool opens_sentence(Window& text, std::size_t offset) {
  if (text.category(offset) != Category::upper) return false;
  const std::size_t end = text.skip(offset, unicode::is_word_part);
  const bool is_initial = end == offset + 1 && text.byte(end) != ' ';
  const bool is_shouted = end > offset + 1 && text.category(offset + 1) == Category::upper;
  return !is_initial && !is_shouted && sentence_openers.contains(text.slice(offset, end));
}

bool is_wrapped(Window& text, const OpenLine& line) {
  const std::string_view last = text.slice(line.last_token.begin, line.last_token.end);
  // A rule or a row of a table.
  if (is_one_of(last.back(), U"|=_*") || last.starts_with("---")) return false;
  const std::size_t next = text.skip_spaces(text.skip_line_break(line.range.end));
  const Category first = text.category(next);
  if (first == Category::line_break || starts_item(text, next)) return false;

  const bool dangles =
      text.category(line.last_token.begin) == Category::lower && dangling_words.contains(last);
  const bool is_long = line.range.end - line.range.begin >= usual_wrap;
  if (first == Category::lower) {
    if (last == "," || (line.in_prose && (dangles || is_long || line.is_sequel))) return true;
    return (line.in_prose || dangles || is_full(text, line, next)) && stop_follows(text, next);
  }
  if (dangles && line.in_prose) return true;
  if (last == ":" || opens_sentence(text, next) || is_title(text, line)) return false;
  return (dangles || is_full(text, line, next)) && (line.is_sequel || stop_follows(text, next));
}

}  // namespace trellis::scanning
