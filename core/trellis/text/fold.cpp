#include <trellis/text/fold.hpp>

#include <trellis/base/hash.hpp>
#include <trellis/text/unicode.hpp>

#include <utility>

namespace trellis {
namespace {

using unicode::Category;

constexpr std::pair<std::string_view, std::string_view> penn_escapes[] = {
    {"-LRB-", "("}, {"-RRB-", ")"}, {"-LSB-", "["}, {"-RSB-", "]"}, {"-LCB-", "{"},
    {"-RCB-", "}"}, {"``", "\""},   {"''", "\""},   {"`", "'"},
};

/// What a typewriter has for the character, or nothing if it needs no other spelling.
std::string_view typewritten(char32_t code) {
  if (unicode::is_one_of(code, U"‘’‚‛ʼ´′")) return "'";
  if (code >= U'“' && code <= U'‟') return "\"";
  if ((code >= U'‐' && code <= U'–') || code == U'−') return "-";
  if (code == U'—' || code == U'―') return "--";
  return code == U'…' ? "..." : "";
}

void append_folded_character(char32_t code, std::size_t word_start, std::string& out) {
  constexpr char32_t zero_width_space = 0x200b;
  const Category category = unicode::category(code);
  if (category == Category::invisible || code == zero_width_space) return;
  if (category == Category::space) code = ' ';
  if (category == Category::mark && out.size() > word_start) {
    std::size_t base = out.size();
    if (const char32_t composed = unicode::compose(unicode::previous(out, base), code)) {
      out.resize(base);
      code = composed;
    }
  }
  const std::string_view plain = category == Category::lower ? "" : typewritten(code);
  if (plain.empty()) unicode::append(code, out);
  out += plain;
}

char32_t next_code(std::string_view text, std::size_t& offset) {
  return unicode::is_ascii(text[offset]) ? text[offset++] : unicode::next(text, offset);
}

/// The character's symbol in a shape, or 0 if it is only a part of the one before.
char32_t shape_of(char32_t code) {
  switch (unicode::category(code)) {
    case Category::upper:
      return 'X';
    case Category::lower:
    case Category::letter:
    case Category::ideograph:
      return 'x';
    case Category::digit:
      return 'd';
    case Category::mark:
    case Category::invisible:
      return 0;
    default:
      return code;
  }
}

}  // namespace

void append_folded(std::string_view text, std::string& out) {
  if (text.empty()) return;
  if (text[0] == '-' || text[0] == '`' || text[0] == '\'') {
    for (const auto& [escape, plain] : penn_escapes) {
      if (text == escape) text = plain;
    }
  }
  const std::size_t word_start = out.size();
  const auto is_plain = [](char byte) { return unicode::is_ascii(byte) && byte != '\\'; };
  std::size_t offset = 0;
  while (offset < text.size()) {
    const std::size_t plain_start = offset;
    while (offset < text.size() && is_plain(text[offset])) ++offset;
    out.append(text.data() + plain_start, offset - plain_start);
    if (offset == text.size()) break;
    const char32_t code = unicode::next(text, offset);
    // The Penn Treebank writes 1\/2 and \*.
    const std::string_view rest = text.substr(offset);
    const bool escapes = code == '\\' && (rest.starts_with('/') || rest.starts_with('*'));
    if (!escapes) append_folded_character(code, word_start, out);
  }
}

void append_lower(std::string_view text, std::string& out) {
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t code = next_code(text, offset);
    if (code < 0x80) {
      out += unicode::ascii_lower(static_cast<char>(code));
    } else {
      unicode::append(unicode::to_lower(code), out);
    }
  }
}

void append_shape(std::string_view text, std::string& out) {
  char32_t last = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    const char32_t symbol = shape_of(next_code(text, offset));
    if (symbol == 0 || symbol == last) continue;
    unicode::append(symbol, out);
    last = symbol;
  }
}

bool starts_with_capital(std::string_view text) {
  return unicode::category(unicode::first(text)) == Category::upper;
}

std::string_view prefix(std::string_view text, std::size_t count) {
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    if (unicode::starts_code_point(text[end]) && count-- == 0) break;
  }
  return text.substr(0, end);
}

std::string_view suffix(std::string_view text, std::size_t count) {
  std::size_t begin = text.size();
  while (begin > 0 && count > 0) {
    if (unicode::starts_code_point(text[--begin])) --count;
  }
  return text.substr(begin);
}

std::uint64_t hash_folded(std::string_view word) {
  std::string folded;
  append_folded(word, folded);
  return hash_bytes(folded);
}

}  // namespace trellis
