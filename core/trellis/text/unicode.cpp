#include <trellis/text/unicode.hpp>

#include <utf8/unchecked.h>

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace trellis::unicode {
namespace {

/// Every `step`th code point from `first` to `last` has its small letter `shift` further on.
struct CaseRun {
  char32_t first;
  char32_t last;
  std::uint32_t step;
  std::int32_t shift;
};

struct Composition {
  char16_t base;
  char16_t mark;
  char16_t composed;
};

#include "unicode_table.inc"

// Runs are small to download, and a flat table is quick to read.
std::vector<Category> expand_categories() {
  std::vector<Category> table;
  table.reserve(table_end);
  for (const std::uint32_t run : category_runs) {
    table.insert(table.end(), run >> 4, static_cast<Category>(run & 15));
  }
  return table;
}

// Hangul syllables are numbered by initial, vowel and final (Unicode, section 3.12).
constexpr char32_t first_syllable = 0xac00, initials = 19, vowels = 21, finals = 28;

char32_t compose_hangul(char32_t base, char32_t mark) {
  const char32_t initial = base - 0x1100, vowel = mark - 0x1161;
  if (initial < initials && vowel < vowels) {
    return first_syllable + (initial * vowels + vowel) * finals;
  }
  const char32_t syllable = base - first_syllable, last = mark - 0x11a7;
  const bool is_open = syllable < initials * vowels * finals && syllable % finals == 0;
  return is_open && last > 0 && last < finals ? base + last : 0;
}

}  // namespace

Category look_up_category(char32_t code) {
  static const std::vector<Category> table = expand_categories();
  if (code < table_end) return table[code];
  // Planes 2 and 3 are set aside for Han, and plane 14 for tags and variation selectors.
  const char32_t plane = code >> 16;
  if (plane <= 3) return Category::ideograph;
  return plane == 14 ? Category::invisible : Category::symbol;
}

char32_t to_lower(char32_t code) {
  const auto* run = std::ranges::lower_bound(lower_case_runs, code, {}, &CaseRun::last);
  const bool maps = run != std::end(lower_case_runs) && code >= run->first &&
                    (code - run->first) % run->step == 0;
  return maps ? code + static_cast<char32_t>(run->shift) : code;
}

char32_t compose(char32_t base, char32_t mark) {
  const auto parts = [](const Composition& entry) {
    return std::pair<char32_t, char32_t>(entry.base, entry.mark);
  };
  const auto* found = std::ranges::lower_bound(compositions, std::pair(base, mark), {}, parts);
  const bool listed = found != std::end(compositions) && parts(*found) == std::pair(base, mark);
  return listed ? char32_t{found->composed} : compose_hangul(base, mark);
}

std::pair<char32_t, char32_t> decompose(char32_t code) {
  if (const char32_t syllable = code - first_syllable; syllable < initials * vowels * finals) {
    if (const char32_t last = syllable % finals; last > 0) return {code - last, 0x11a7 + last};
    return {0x1100 + syllable / finals / vowels, 0x1161 + syllable / finals % vowels};
  }
  for (const Composition& entry : compositions) {
    if (char32_t{entry.composed} == code) return {entry.base, entry.mark};
  }
  return {code, 0};
}

char32_t next(std::string_view text, std::size_t& offset) {
  const char* place = text.data() + offset;
  const char32_t code = utf8::unchecked::next(place);
  offset = static_cast<std::size_t>(place - text.data());
  return code;
}

char32_t previous(std::string_view text, std::size_t& offset) {
  const char* place = text.data() + offset;
  const char32_t code = utf8::unchecked::prior(place);
  offset = static_cast<std::size_t>(place - text.data());
  return code;
}

void append(char32_t code, std::string& out) {
  utf8::unchecked::append(code, std::back_inserter(out));
}

}  // namespace trellis::unicode
