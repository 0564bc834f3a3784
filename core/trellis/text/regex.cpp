// Boost.Regex does the work. This file gives it our Unicode tables, respells the few things that
// Python writes otherwise, and counts its steps. Boost's own bound is quadratic in the text, so the
// count is kept by the iterator through which it reads.
#include <trellis/text/regex.hpp>

#include <trellis/base/format.hpp>
#include <trellis/text/unicode.hpp>

// NOLINTBEGIN(*-macro-usage)
#define BOOST_REGEX_STANDALONE
#define BOOST_REGEX_MAX_STATE_COUNT 20'000'000  // For the steps that read no text.
// NOLINTEND(*-macro-usage)
#include <utf8.h>
#include <boost/regex.hpp>

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <string>
#include <utility>

namespace trellis {
namespace {

constexpr std::size_t longest_expression = 10'000;  // In bytes.
constexpr std::int64_t least_steps = 100'000;
constexpr std::int64_t steps_per_byte = 1000;

/// What Boost asks of a type of character.
struct CodePointTraits {
  // NOLINTBEGIN(readability-identifier-naming)
  using char_type = char32_t;
  using size_type = std::size_t;
  using string_type = std::u32string;
  using locale_type = int;
  using char_class_type = std::uint32_t;
  struct boost_extensions_tag {};
  // NOLINTEND(readability-identifier-naming)

  static constexpr std::uint32_t bit(unicode::Category category) {
    return 1U << static_cast<unsigned>(category);
  }
  static constexpr std::uint32_t underscore = 1U << 30;

  static size_type length(const char32_t* text) { return std::u32string_view(text).size(); }
  static auto syntax_type(char32_t code) {
    return boost::BOOST_REGEX_DETAIL_NS::get_default_syntax_type(as_ascii(code));
  }
  static auto escape_syntax_type(char32_t code) {
    return boost::BOOST_REGEX_DETAIL_NS::get_default_escape_syntax_type(as_ascii(code));
  }
  static char as_ascii(char32_t code) { return code < 0x7f ? static_cast<char>(code) : ' '; }
  static char32_t translate(char32_t code, bool ignores_case) {
    if (!ignores_case) return code;
    return code < 0x80 ? unicode::ascii_lower(static_cast<char>(code)) : unicode::to_lower(code);
  }
  static string_type transform(const char32_t* begin, const char32_t* end) { return {begin, end}; }
  static string_type transform_primary(const char32_t* begin, const char32_t* end) {
    return {begin, end};
  }
  static string_type lookup_collatename(const char32_t*, const char32_t*) { return {}; }

  static std::uint32_t lookup_classname(const char32_t* begin, const char32_t* end) {
    using enum unicode::Category;
    constexpr std::uint32_t letters = bit(upper) | bit(lower) | bit(letter) | bit(ideograph);
    constexpr std::uint32_t word = letters | bit(digit) | bit(mark) | underscore;
    constexpr std::uint32_t blanks = bit(space) | bit(line_break);
    constexpr std::array<std::pair<std::u32string_view, std::uint32_t>, 15> classes{
        {{U"w", word},
         {U"word", word},
         {U"d", bit(digit)},
         {U"digit", bit(digit)},
         {U"N", bit(digit)},
         {U"s", blanks},
         {U"space", blanks},
         {U"alpha", letters},
         {U"L", letters},
         {U"alnum", letters | bit(digit)},
         {U"upper", bit(upper)},
         {U"Lu", bit(upper)},
         {U"lower", bit(lower)},
         {U"Ll", bit(lower)},
         {U"punct", bit(symbol) | bit(terminal)}}};
    std::u32string name(begin, end);
    if (name == U"W" || name == U"D" || name == U"S") name[0] = translate(name[0], true);
    for (const auto& [known, mask] : classes) {
      if (name == known) return mask;
    }
    return 0;
  }
  static bool isctype(char32_t code, std::uint32_t mask) {
    return (mask & (bit(unicode::category(code)) | (code == '_' ? underscore : 0))) != 0;
  }

  static int value(char32_t code, int radix) {
    const std::size_t digit = std::u32string_view(U"0123456789abcdef").find(translate(code, true));
    return std::cmp_less(digit, radix) ? static_cast<int>(digit) : -1;
  }
  std::intmax_t toi(const char32_t*& begin, const char32_t* end, int radix) const {
    return boost::BOOST_REGEX_DETAIL_NS::global_toi(begin, end, radix, *this);
  }
  static std::string error_string(boost::regex_constants::error_type error) {
    return boost::BOOST_REGEX_DETAIL_NS::get_default_error_string(error);
  }
};

class OutOfSteps : public std::runtime_error {
 public:
  OutOfSteps() : std::runtime_error("") {}
};

/// Reads code points from UTF-8, and spends a step at each look.
class CountingReader {
 public:
  // NOLINTBEGIN(readability-identifier-naming)
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = char32_t;
  using difference_type = std::ptrdiff_t;
  using pointer = const char32_t*;
  using reference = char32_t;
  // NOLINTEND(readability-identifier-naming)

  CountingReader() = default;
  CountingReader(const char* place, std::int64_t* steps) : place_(place), steps_(steps) {}

  const char* place() const { return place_; }
  char32_t operator*() const {
    spend();
    return utf8::unchecked::peek_next(place_);
  }
  bool operator==(const CountingReader& other) const {
    spend();
    return place_ == other.place_;
  }
  CountingReader& operator++() {
    spend();
    utf8::unchecked::next(place_);
    return *this;
  }
  CountingReader& operator--() {
    spend();
    utf8::unchecked::prior(place_);
    return *this;
  }
  CountingReader operator++(int) { return std::exchange(*this, ++CountingReader(*this)); }
  CountingReader operator--(int) { return std::exchange(*this, --CountingReader(*this)); }

 private:
  // It throws once only, since Boost reads on while it unwinds.
  void spend() const {
    if (steps_ != nullptr && --*steps_ == 0) throw OutOfSteps();
  }

  const char* place_ = nullptr;
  std::int64_t* steps_ = nullptr;
};

/// Turns Python's syntax into Perl's, and refuses what only Perl has, such as recursion.
class Respeller {
 public:
  explicit Respeller(std::string_view expression) : rest_(expression) {}

  std::u32string run() {
    while (!rest_.empty()) {
      if (take("\\")) {
        respell_escape();
      } else if (is_in_set_) {
        respell_in_set();
      } else if (take("(?")) {
        respell_group();
      } else if (rest_.starts_with("(*")) {
        throw Error("a * has nothing to repeat");
      } else if (take("{,")) {
        out_ += "{0,";
      } else if (take("[")) {
        is_in_set_ = true;
        out_ += take("^") ? "[^" : "[";
        if (take("]")) out_ += "\\]";
      } else {
        copy(1);
      }
    }
    return utf8::utf8to32(out_);
  }

 private:
  bool take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }
  void copy(std::size_t bytes) {
    out_ += rest_.substr(0, bytes);
    rest_.remove_prefix(std::min(bytes, rest_.size()));
  }
  void copy_through(std::string_view end) {
    const std::size_t found = rest_.find(end);
    copy(found == std::string_view::npos ? rest_.size() : found + end.size());
  }

  void respell_escape() {
    if (rest_.empty()) throw Error("it ends with a backslash");
    const char letter = rest_[0];
    if (take("u") || take("U")) {
      out_ += "\\x{";
      copy(letter == 'u' ? 4 : 8);
      out_ += '}';
    } else if (take("Z")) {
      out_ += "\\z";
    } else if (take("v")) {
      out_ += "\\x0b";
    } else if (!unicode::is_ascii(letter) || unicode::is_one_of(letter, U"<>`'")) {
      copy(1);
    } else if (unicode::is_ascii_letter(letter) &&
               !unicode::is_one_of(letter, U"AbBdDsSwWzafnrtxpP")) {
      throw Error(fmt::format("\\{} has no meaning", letter));
    } else {
      out_ += '\\';
      copy(1);
    }
  }

  void respell_in_set() {
    if (rest_.starts_with("[:")) return copy_through(":]");
    if (rest_[0] == '[') out_ += '\\';
    is_in_set_ = rest_[0] != ']';
    copy(1);
  }

  void respell_group() {
    if (take("u)")) return;  // Unicode is always on.
    if (take("P=")) {
      out_ += "\\k<";
      copy_through(")");
      out_.back() = '>';
      return;
    }
    out_ += take("P<") ? "(?<" : "(?";
    if (out_.back() == '<') return;
    if (rest_.starts_with('#')) return copy_through(")");
    const bool is_recursion = rest_.size() > 1 && unicode::is_ascii_digit(rest_[1]) && take("-");
    if (is_recursion || rest_.empty() || !unicode::is_one_of(rest_[0], U":=!<>ims-")) {
      throw Error("it has an unknown kind of group after \"(?\"");
    }
  }

  std::string_view rest_;
  std::string out_;
  bool is_in_set_ = false;
};

std::string_view regex_fault(boost::regex_constants::error_type error) {
  using namespace boost::regex_constants;
  switch (error) {
    case error_paren:
    case error_right_paren:
      return "its round brackets do not pair up";
    case error_brack:
      return "a [ is not closed";
    case error_brace:
    case error_badbrace:
      return "a count in { } is wrong";
    case error_badrepeat:
      return "a *, + or ? has nothing to repeat";
    case error_range:
      return "a range in [ ] runs backwards";
    case error_ctype:
      return "it names an unknown class of characters";
    case error_escape:
      return "a backslash has no meaning there";
    case error_backref:
      return "it refers to a group that it does not have";
    case error_complexity:
      return "its groups are nested too deeply";
    default:
      return "a group that starts with \"(?\" is wrong, or looks behind by no fixed length";
  }
}

class BoostRegex final : public Regex {
 public:
  BoostRegex(std::string_view expression, LetterCase letter_case) : source_(expression) {
    if (expression.size() > longest_expression) {
      throw Error(fmt::format("it has more than {} bytes", longest_expression));
    }
    if (!utf8::is_valid(expression)) throw Error("it is not UTF-8");
    using Flags = boost::regbase;
    const std::u32string respelt = Respeller(expression).run();
    compiled_.assign(respelt.data(), respelt.data() + respelt.size(),
                     Flags::perl | Flags::no_mod_m | Flags::no_mod_s |
                         (letter_case == LetterCase::ignored ? Flags::icase : Flags::perl));
  }

  std::optional<std::string_view> find(std::string_view text, std::size_t group) const override {
    std::int64_t steps = least_steps + steps_per_byte * static_cast<std::int64_t>(text.size());
    boost::match_results<CountingReader> found;
    try {
      if (!boost::regex_search(CountingReader(std::to_address(text.begin()), &steps),
                               CountingReader(std::to_address(text.end()), &steps), found,
                               compiled_)) {
        return std::nullopt;
      }
    } catch (const std::runtime_error&) {
      throw Error(fmt::format(
          "the regular expression {} takes too many steps on {}; start it with ^, and avoid a "
          "repeat within a repeat, such as (a+)+",
          quote(source_), quote(text)));
    }
    const auto& part = found[static_cast<int>(group)];
    if (!part.matched) return std::string_view();
    return std::string_view(part.first.place(), part.second.place());
  }

  std::size_t groups() const override { return compiled_.mark_count(); }

 private:
  std::string source_;
  boost::basic_regex<char32_t, CodePointTraits> compiled_;
};

}  // namespace

std::shared_ptr<const Regex> compile_regex(std::string_view expression, LetterCase letter_case) {
  const auto refusal = [expression](std::string_view fault) {
    return Error(fmt::format("{} is not a regular expression: {}", quote(expression), fault));
  };
  try {
    return std::make_shared<BoostRegex>(expression, letter_case);
  } catch (const boost::regex_error& error) {
    throw refusal(regex_fault(error.code()));
  } catch (const Error& error) {
    throw refusal(error.what());
  }
}

}  // namespace trellis
