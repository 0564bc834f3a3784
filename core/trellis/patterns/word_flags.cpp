#include <trellis/patterns/word_flags.hpp>

#include <trellis/text/tokenizer.hpp>
#include <trellis/text/unicode.hpp>
#include <trellis/text/word_lists.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

namespace trellis {
namespace {

// Unicode's categories P and Sc below U+10000: the first code point of each run, and the one past
// it.
constexpr auto punctuation_bounds = std::to_array<char16_t>(
    {0x21,   0x24,   0x25,   0x2b,   0x2c,   0x30,   0x3a,   0x3c,   0x3f,   0x41,   0x5b,   0x5e,
     0x5f,   0x60,   0x7b,   0x7c,   0x7d,   0x7e,   0xa1,   0xa2,   0xa7,   0xa8,   0xab,   0xac,
     0xb6,   0xb8,   0xbb,   0xbc,   0xbf,   0xc0,   0x37e,  0x37f,  0x387,  0x388,  0x55a,  0x560,
     0x589,  0x58b,  0x5be,  0x5bf,  0x5c0,  0x5c1,  0x5c3,  0x5c4,  0x5c6,  0x5c7,  0x5f3,  0x5f5,
     0x609,  0x60b,  0x60c,  0x60e,  0x61b,  0x61c,  0x61d,  0x620,  0x66a,  0x66e,  0x6d4,  0x6d5,
     0x700,  0x70e,  0x7f7,  0x7fa,  0x830,  0x83f,  0x85e,  0x85f,  0x964,  0x966,  0x970,  0x971,
     0x9fd,  0x9fe,  0xa76,  0xa77,  0xaf0,  0xaf1,  0xc77,  0xc78,  0xc84,  0xc85,  0xdf4,  0xdf5,
     0xe4f,  0xe50,  0xe5a,  0xe5c,  0xf04,  0xf13,  0xf14,  0xf15,  0xf3a,  0xf3e,  0xf85,  0xf86,
     0xfd0,  0xfd5,  0xfd9,  0xfdb,  0x104a, 0x1050, 0x10fb, 0x10fc, 0x1360, 0x1369, 0x1400, 0x1401,
     0x166e, 0x166f, 0x169b, 0x169d, 0x16eb, 0x16ee, 0x1735, 0x1737, 0x17d4, 0x17d7, 0x17d8, 0x17db,
     0x1800, 0x180b, 0x1944, 0x1946, 0x1a1e, 0x1a20, 0x1aa0, 0x1aa7, 0x1aa8, 0x1aae, 0x1b5a, 0x1b61,
     0x1b7d, 0x1b7f, 0x1bfc, 0x1c00, 0x1c3b, 0x1c40, 0x1c7e, 0x1c80, 0x1cc0, 0x1cc8, 0x1cd3, 0x1cd4,
     0x2010, 0x2028, 0x2030, 0x2044, 0x2045, 0x2052, 0x2053, 0x205f, 0x207d, 0x207f, 0x208d, 0x208f,
     0x2308, 0x230c, 0x2329, 0x232b, 0x2768, 0x2776, 0x27c5, 0x27c7, 0x27e6, 0x27f0, 0x2983, 0x2999,
     0x29d8, 0x29dc, 0x29fc, 0x29fe, 0x2cf9, 0x2cfd, 0x2cfe, 0x2d00, 0x2d70, 0x2d71, 0x2e00, 0x2e2f,
     0x2e30, 0x2e50, 0x2e52, 0x2e5e, 0x3001, 0x3004, 0x3008, 0x3012, 0x3014, 0x3020, 0x3030, 0x3031,
     0x303d, 0x303e, 0x30a0, 0x30a1, 0x30fb, 0x30fc, 0xa4fe, 0xa500, 0xa60d, 0xa610, 0xa673, 0xa674,
     0xa67e, 0xa67f, 0xa6f2, 0xa6f8, 0xa874, 0xa878, 0xa8ce, 0xa8d0, 0xa8f8, 0xa8fb, 0xa8fc, 0xa8fd,
     0xa92e, 0xa930, 0xa95f, 0xa960, 0xa9c1, 0xa9ce, 0xa9de, 0xa9e0, 0xaa5c, 0xaa60, 0xaade, 0xaae0,
     0xaaf0, 0xaaf2, 0xabeb, 0xabec, 0xfd3e, 0xfd40, 0xfe10, 0xfe1a, 0xfe30, 0xfe53, 0xfe54, 0xfe62,
     0xfe63, 0xfe64, 0xfe68, 0xfe69, 0xfe6a, 0xfe6c, 0xff01, 0xff04, 0xff05, 0xff0b, 0xff0c, 0xff10,
     0xff1a, 0xff1c, 0xff1f, 0xff21, 0xff3b, 0xff3e, 0xff3f, 0xff40, 0xff5b, 0xff5c, 0xff5d, 0xff5e,
     0xff5f, 0xff66});
constexpr auto currency_ranges = std::to_array<char16_t>(
    {0x24,   0x25,   0xa2,   0xa6,   0x58f,  0x590,  0x60b,  0x60c,  0x7fe,
     0x800,  0x9f2,  0x9f4,  0x9fb,  0x9fc,  0xaf1,  0xaf2,  0xbf9,  0xbfa,
     0xe3f,  0xe40,  0x17db, 0x17dc, 0x20a0, 0x20c1, 0xa838, 0xa839, 0xfdfc,
     0xfdfd, 0xfe69, 0xfe6a, 0xff04, 0xff05, 0xffe0, 0xffe2, 0xffe5, 0xffe7});

bool is_in_ranges(char32_t code, std::span<const char16_t> bounds) {
  return (std::ranges::upper_bound(bounds, code) - bounds.begin()) % 2 == 1;
}

constexpr scanning::WordList number_words(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety "
    "hundred thousand million billion trillion quadrillion quintillion sextillion septillion "
    "octillion nonillion decillion gajillion bazillion "
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth "
    "fiftieth sixtieth seventieth eightieth ninetieth hundredth thousandth millionth billionth "
    "trillionth quadrillionth quintillionth sextillionth septillionth octillionth nonillionth "
    "decillionth gajillionth bazillionth ");

/// As Python's str.isdigit(), which takes superscripts and leaves out fractions and numerals.
bool is_plain_digit(char32_t code) {
  return unicode::category(code) == unicode::Category::digit && (code < U'¼' || code > U'¾') &&
         (code < U'⅐' || code > U'↉');
}

bool is_any_letter(char32_t code) {
  const unicode::Category category = unicode::category(code);
  return unicode::is_letter(category) || category == unicode::Category::ideograph;
}

char32_t take_code(std::string_view text, std::size_t& offset) {
  return unicode::is_ascii(text[offset]) ? text[offset++] : unicode::next(text, offset);
}

template <typename Test>
bool consists_of(std::string_view text, Test test) {
  for (std::size_t offset = 0; offset < text.size();) {
    if (!test(take_code(text, offset))) return false;
  }
  return !text.empty();
}

bool is_like_number(std::string_view lower) {
  for (const std::string_view sign : {"+", "-", "±", "~"}) {
    if (!lower.starts_with(sign)) continue;
    lower.remove_prefix(sign.size());
    break;
  }
  std::string bare(lower);
  std::erase_if(bare, [](char byte) { return byte == ',' || byte == '.'; });
  const std::string_view text = bare;
  const auto are_digits = [](std::string_view part) { return consists_of(part, is_plain_digit); };
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    return are_digits(text.substr(0, slash)) && are_digits(text.substr(slash + 1));
  }
  const bool is_ordinal =
      text.ends_with("st") || text.ends_with("nd") || text.ends_with("rd") || text.ends_with("th");
  return number_words.contains(text) ||
         are_digits(text.substr(0, text.size() - (is_ordinal ? 2 : 0)));
}

/// Removes the ASCII letters, digits and `others` at the front, and says whether there were any.
bool skip_name(std::string_view& text, std::u32string_view others) {
  const auto end = std::ranges::find_if_not(text, [others](char byte) {
    return unicode::is_ascii_letter(byte) || unicode::is_ascii_digit(byte) ||
           unicode::is_one_of(byte, others);
  });
  const std::size_t length = end - text.begin();
  text.remove_prefix(length);
  return length > 0;
}

bool is_like_email(std::string_view text) {
  const auto skip = [&text](char byte) {
    if (!text.starts_with(byte)) return false;
    text.remove_prefix(1);
    return true;
  };
  return skip_name(text, U"_.+-") && skip('@') && skip_name(text, U"-") && skip('.') &&
         skip_name(text, U"-.");
}

/// An IPv4 address that is not private.
bool is_public_address(std::string_view host) {
  std::array<int, 4> parts{};
  const char* next = host.data();
  const char* end = next + host.size();
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (index > 0 && (next == end || *next != '.')) return false;
    if (index > 0) ++next;
    const auto [past, failure] = std::from_chars(next, end, parts[index]);
    if (failure != std::errc() || parts[index] < 0 || parts[index] > 255) return false;
    next = past;
  }
  const auto [first, second, third, last] = parts;
  const bool is_private = first == 10 || first == 127 || (first == 169 && second == 254) ||
                          (first == 192 && second == 168) || (first == 172 && second / 16 == 1);
  return next == end && !is_private && first >= 1 && first <= 223 && last >= 1 && last <= 254;
}

bool is_host_name(std::string_view host) {
  const std::size_t dot = host.rfind('.');
  if (dot == std::string_view::npos) return false;
  const std::string_view ending = host.substr(dot + 1);
  const auto is_small = [](char32_t code) {
    return unicode::category(code) == unicode::Category::lower;
  };
  const auto is_host_part = [](char32_t code) {
    return code > 0xa0 || unicode::is_word_part(unicode::category(code)) ||
           unicode::is_one_of(code, U"._-");
  };
  return ending.size() >= 2 && consists_of(ending, is_small) && !host.starts_with('-') &&
         consists_of(host.substr(0, dot), is_host_part) &&
         host.find("..") == std::string_view::npos && host.find("-.") == std::string_view::npos;
}

bool is_like_url(std::string_view text) {
  if (text.starts_with("http://") || text.starts_with("https://")) return true;
  if (text.starts_with("www.") && text.size() > 4) return true;
  if (text.find('.') == std::string_view::npos || text.starts_with('.') || text.ends_with('.') ||
      text.find('@') != std::string_view::npos) {
    return false;
  }
  if (text.ends_with('/')) return true;
  if (const std::size_t scheme = text.find("://"); scheme != std::string_view::npos) {
    text.remove_prefix(scheme + 3);
  }
  const std::string_view host = text.substr(0, text.find_first_of(":/?#"));
  return is_host_name(host) || is_public_address(host);
}

/// The flags that hold if each character is of one kind, and those of letter case.
TokenFlags flags_of_characters(std::string_view word) {
  using enum TokenFlag;
  TokenFlags all = bit_of(is_alpha) | bit_of(is_ascii) | bit_of(is_digit) | bit_of(is_punct) |
                   bit_of(is_space) | bit_of(is_currency);
  TokenFlags cases = bit_of(is_lower) | bit_of(is_upper) | bit_of(is_title);
  bool has_case = false;
  bool follows_case = false;
  for (std::size_t offset = 0; offset < word.size();) {
    const char32_t code = take_code(word, offset);
    const unicode::Category category = unicode::category(code);
    const TokenFlags kind = is_any_letter(code)                      ? bit_of(is_alpha)
                            : is_plain_digit(code)                   ? bit_of(is_digit)
                            : unicode::is_blank(category)            ? bit_of(is_space)
                            : is_in_ranges(code, punctuation_bounds) ? bit_of(is_punct)
                            : is_in_ranges(code, currency_ranges)    ? bit_of(is_currency)
                                                                     : 0;
    all &= kind | (code < 0x80 ? bit_of(is_ascii) : 0);
    const bool is_capital = category == unicode::Category::upper;
    const bool is_cased = is_capital || category == unicode::Category::lower;
    if (is_cased) cases &= ~bit_of(is_capital ? is_lower : is_upper);
    if (is_cased && is_capital == follows_case) cases &= ~bit_of(is_title);
    has_case |= is_cased;
    follows_case = is_cased;
  }
  return (word.empty() ? 0 : all) | (has_case ? cases : 0);
}

TokenFlags flags_of_mark(std::string_view word) {
  using enum TokenFlag;
  const char32_t code = word == "``"                                    ? U'“'
                        : word == "''"                                  ? U'”'
                        : length_in(OffsetUnit::code_points, word) == 1 ? unicode::first(word)
                                                                        : 0;
  const auto among = [code](std::u32string_view marks, TokenFlag flag) {
    return unicode::is_one_of(code, marks) ? bit_of(flag) : 0;
  };
  return among(U"()[]{}<>", is_bracket) | among(U"\"'`«»‘’‚‛“”„‟‹›❮❯", is_quote) |
         among(U"([{<\"'«‘‚‛“„‟‹❮", is_left_punct) | among(U")]}>\"'»’”›❯", is_right_punct);
}

}  // namespace

TokenFlags flags_of_word(std::string_view word, std::string_view lower) {
  using enum TokenFlag;
  const TokenFlags flags = flags_of_characters(word);
  if ((flags & bit_of(is_alpha)) != 0) {
    return flags | (number_words.contains(lower) ? bit_of(like_num) : 0);
  }
  return flags | flags_of_mark(word) | (is_like_number(lower) ? bit_of(like_num) : 0) |
         (is_like_url(word) ? bit_of(like_url) : 0) |
         (is_like_email(word) ? bit_of(like_email) : 0);
}

void append_spacy_shape(std::string_view word, std::string& out) {
  constexpr std::size_t too_long = 100;
  constexpr int longest_run = 4;
  if (word.size() >= too_long && length_in(OffsetUnit::code_points, word) >= too_long) {
    out += "LONG";
    return;
  }
  char32_t last = 0;
  int run = 0;
  for (std::size_t offset = 0; offset < word.size();) {
    const char32_t code = take_code(word, offset);
    const char32_t symbol = unicode::category(code) == unicode::Category::upper ? U'X'
                            : is_any_letter(code)                               ? U'x'
                            : is_plain_digit(code)                              ? U'd'
                                                                                : code;
    run = symbol == last ? run + 1 : 1;
    last = symbol;
    if (run <= longest_run) unicode::append(symbol, out);
  }
}

}  // namespace trellis
