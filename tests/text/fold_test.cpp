// Model files depend on these values: a change to one of them needs a new format version.
#include <doctest/doctest.h>
#include <trellis/base/hash.hpp>
#include <trellis/text/fold.hpp>
#include <trellis/text/unicode.hpp>

using namespace trellis;

namespace {

std::string transformed(void (*append)(std::string_view, std::string&), std::string_view text) {
  std::string out = "e";  // What is there already must not be touched, even by an accent.
  append(text, out);
  CHECK(out[0] == 'e');
  return out.substr(1);
}

std::string folded_form(std::string_view text) { return transformed(append_folded, text); }

}  // namespace

TEST_CASE("folding undoes Penn's escapes") {
  CHECK(folded_form("-LRB-") == "(");
  CHECK(folded_form("-RCB-") == "}");
  CHECK(folded_form("``") == "\"");
  CHECK(folded_form("''") == "\"");
  CHECK(folded_form("`") == "'");
  CHECK(folded_form("1\\/2") == "1/2");
  CHECK(folded_form("a\\b\\") == "a\\b\\");
  CHECK(folded_form("-LRB-s") == "-LRB-s");
}

TEST_CASE("folding gives a typewriter's punctuation") {
  CHECK(folded_form("n’t") == "n't");
  CHECK(folded_form("“„”") == "\"\"\"");
  CHECK(folded_form("1–2—3…") == "1-2--3...");
  CHECK(folded_form("New\u00a0York") == "New York");
  CHECK(folded_form("«»") == "«»");
}

TEST_CASE("folding composes accents, in either order, and drops what is invisible") {
  CHECK(folded_form("Zoe\u0308") == "Zoë");
  CHECK(folded_form("e\u0323\u0302") == "\u1ec7");
  CHECK(folded_form("e\u0302\u0323") == "\u1ec7");
  CHECK(folded_form("\u1112\u1161\u11ab") == "한");
  CHECK(folded_form("か\u3099") == "が");
  CHECK(folded_form("q\u0308") == "q\u0308");
  CHECK(folded_form("\u0308") == "\u0308");
  CHECK(folded_form("\ufeffco\u00adop\u200b\u200e") == "coop");
  CHECK(folded_form("❤\ufe0f") == "❤");
  CHECK(folded_form("").empty());
}

TEST_CASE("lower case is Unicode's simple mapping") {
  CHECK(transformed(append_lower, "Zoë ÉCOLE İI ΣΑΣ ЖУК Ǆ ẞ 𐐀 中1") ==
        "zoë école ii σασ жук ǆ ß 𐐨 中1");
}

TEST_CASE("a shape writes each run once") {
  CHECK(transformed(append_shape, "McDonald's") == "XxXx'x");
  CHECK(transformed(append_shape, "3.50--x") == "d.d-x");
  CHECK(transformed(append_shape, "Жук٣中文😀") == "Xxdx😀");
  CHECK(transformed(append_shape, "किताब") == "x");
}

TEST_CASE("affixes count code points") {
  CHECK(prefix("Zoë😀s", 4) == "Zoë😀");
  CHECK(suffix("Zoë😀s", 3) == "ë😀s");
  CHECK(prefix("ab", 5) == "ab");
  CHECK(suffix("ab", 5) == "ab");
  CHECK(prefix("ab", 0).empty());
  CHECK(suffix("ab", 0).empty());
  CHECK(starts_with_capital("Émile"));
  CHECK_FALSE(starts_with_capital("émile"));
  CHECK_FALSE(starts_with_capital(""));
}

TEST_CASE("the quick categories of ASCII are the table's") {
  for (char32_t code = 0; code < 0x80; ++code) {
    CHECK(unicode::category(code) == unicode::look_up_category(code));
  }
}

TEST_CASE("the forms of every code point are pinned") {
  std::string all;
  for (char32_t code = 1; code < 0x20000; ++code) {
    if (code < 0xd800 || code > 0xdfff) unicode::append(code, all);
  }
  CHECK(hash_bytes(folded_form(all)) == 5632765906539642943U);
  CHECK(hash_bytes(transformed(append_lower, all)) == 15949995567844774214U);
  CHECK(hash_bytes(transformed(append_shape, all)) == 1223059365360087559U);
}
