#include <trellis/text/patterns.hpp>

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace trellis::scanning {
namespace {

using unicode::is_ascii_digit;
using unicode::is_ascii_letter;
using unicode::is_one_of;

bool is_flag_half(char32_t code) { return code >= 0x1f1e6 && code <= 0x1f1ff; }

bool is_host_byte(char byte) {
  return is_ascii_letter(byte) || is_ascii_digit(byte) || byte == '-' || byte == '_';
}

/// The first of `forms` that stands at `begin`, with any digit for each 9, and with no word after
/// it.
std::size_t match_digits(Window& text, std::size_t begin,
                         std::initializer_list<std::string_view> forms) {
  for (const std::string_view form : forms) {
    std::size_t end = begin;
    const auto fits = [&](char wanted) {
      const char found = text.byte(end++);
      return wanted == '9' ? is_ascii_digit(found) : found == wanted;
    };
    if (std::ranges::all_of(form, fits) && !text.has_word_at(end)) return end;
  }
  return no_match;
}

}  // namespace

std::size_t match_grapheme(Window& text, std::size_t begin) {
  constexpr char32_t joiner = 0x200d;
  const Character first = text.at(begin);
  Character last = first;
  if (is_flag_half(first.code) && is_flag_half(text.at(first.end).code)) last = text.at(first.end);
  for (;;) {
    const Character next = text.at(last.end);
    const bool joined = last.code == joiner && first.category == Category::emoji &&
                        next.category == Category::emoji;
    if (!joined && !unicode::is_attached(next.category)) return last.end;
    last = next;
  }
}

std::size_t match_url(Window& text, std::size_t begin) {
  for (const std::string_view start :
       {"http://", "https://", "ftp://", "file://", "www.", "mailto:"}) {
    const std::size_t rest = begin + start.size();
    if (text.matches(begin, start) && (text.has_word_at(rest) || text.byte(rest) == '/')) {
      return skip_url_tail(text, rest);
    }
  }
  return no_match;
}

std::size_t skip_url_tail(Window& text, std::size_t begin) {
  std::size_t end = begin;
  int open_brackets = 0;
  for (Character next = text.at(begin);; next = text.at(next.end)) {
    const bool allowed =
        next.code < 0x80 ? !unicode::is_blank(next.category) && !is_one_of(next.code, U"<>\"[]{}|")
                         : unicode::is_word_part(next.category) || next.category == Category::mark;
    open_brackets += next.code == '(' ? 1 : next.code == ')' ? -1 : 0;
    if (!allowed || open_brackets < 0) return end;
    if (!is_one_of(next.code, U".,;:!?'(*")) end = next.end;
  }
}

std::size_t match_email(Window& text, std::size_t begin) {
  constexpr std::size_t longest_mailbox = 64;
  std::size_t end = begin;
  while (is_host_byte(text.byte(end)) || is_one_of(text.byte(end), U".+%")) {
    if (++end - begin > longest_mailbox) return no_match;
  }
  if (text.byte(end) != '@' || !is_host_byte(text.byte(end + 1))) return no_match;
  // 2@15 is a price.
  if (is_ascii_digit(text.byte(begin)) && is_ascii_digit(text.byte(end + 1))) return no_match;
  do {
    end = text.skip_bytes(end + 1, is_host_byte);
  } while (text.byte(end) == '.' && is_host_byte(text.byte(end + 1)));
  return end;
}

std::size_t match_emoticon(Window& text, std::size_t begin) {
  std::size_t end = no_match;
  if (is_one_of(text.byte(begin), U":;=")) {
    const std::size_t mouth = begin + (is_one_of(text.byte(begin + 1), U"-'") ? 2 : 1);
    const char shape = text.byte(mouth);
    if (is_one_of(shape, U")(")) {
      end = mouth + 1;
      while (text.byte(end) == shape && end < mouth + 5) ++end;
    } else if (is_one_of(shape, U"DPpOo/|]") && text.byte(mouth + 1) != '/') {
      end = mouth + 1;
    }
  }
  for (const std::string_view face : {"^_^", "-_-", "<3", "(:", ">:("}) {
    if (text.matches(begin, face)) end = begin + face.size();
  }
  return end == no_match || text.has_word_at(end) ? no_match : end;
}

std::size_t match_footnote(Window& text, std::size_t begin) {
  return match_digits(text, begin, {"[9]", "[99]", "[999]"});
}

std::size_t match_dashed_number(Window& text, std::size_t begin) {
  return match_digits(text, begin,
                      {"9-999-999-9999", "999-999-9999", "999/999-9999", "999-9999", "99999-9999",
                       "9999-99-99", "99-99-9999", "99-99-99", "9-9999"});
}

}  // namespace trellis::scanning
