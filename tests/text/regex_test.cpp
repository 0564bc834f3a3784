#include <trellis/text/regex.hpp>

#include <doctest/doctest.h>

#include <string>

namespace trellis {
namespace {

std::string first_match(std::string_view expression, std::string_view text, std::size_t group = 0) {
  return std::string(compile_regex(expression)->find(text, group).value_or("none"));
}

TEST_CASE("a regular expression reads code points, and knows Unicode's classes") {
  CHECK(first_match("^.{3}$", "año") == "año");
  CHECK(first_match(R"(\w+)", "«Łódź_1»") == "Łódź_1");
  CHECK(first_match(R"(\d+)", "पृष्ठ ४२") == "४२");
  CHECK(first_match(R"([\W]+)", "é—é") == "—");
  CHECK(first_match(R"(\p{Lu}\p{Ll}+)", "σε Αθήνα") == "Αθήνα");
  CHECK(first_match("[[:upper:]]+", "aÉB") == "ÉB");
  CHECK(first_match("[€£]|[а-я]+", "5 мир") == "мир");
  CHECK(first_match(R"(\bé)", "fé") == "none");
  CHECK(first_match("(?<=€)5+", "5€55") == "55");
  CHECK(first_match("(?i)éa", "ÉA") == "ÉA");
  CHECK(compile_regex("[a-z]É", LetterCase::ignored)->search("Qé"));
  CHECK_FALSE(compile_regex("[a-z]É")->search("Qé"));
}

TEST_CASE("a regular expression has Python's syntax") {
  CHECK(first_match(R"((?P<letter>\w)(?P=letter))", "hello") == "ll");
  CHECK(first_match(R"(\u20ac\U0001F600)", "€😀") == "€😀");
  CHECK(first_match(R"(\<a\>\')", "<a>'") == "<a>'");
  CHECK(first_match("^a{,2}", "aaa") == "aa");
  CHECK(first_match("[][.]+", "a[.]") == "[.]");
  CHECK(first_match(R"((?u)a\Z)", "a\n") == "none");
  CHECK(first_match("^b|a.b", "a\nb") == "none");
  CHECK(first_match("", "a").empty());
  CHECK(first_match("^$", "").empty());
}

TEST_CASE("a regular expression gives its groups") {
  CHECK(compile_regex("(a)(?:b)(c)?")->groups() == 2);
  CHECK(first_match("(a)(?:b)(c)?", "xab", 1) == "a");
  CHECK(first_match("(a)(?:b)(c)?", "xab", 2).empty());
}

TEST_CASE("a wrong regular expression is quoted, with its fault") {
  CHECK_THROWS_WITH(compile_regex("(a"),
                    R"("(a" is not a regular expression: its round brackets do not pair up)");
  for (const char* wrong : {"[a", "*a", "[z-a]", "a\\", "\\q", "(?R)", "(a)(?-1)", "(*FAIL)", "\\2",
                            "(?<=a+)b", "\\p{Nope}", "\xff", "(?P="}) {
    CAPTURE(wrong);
    CHECK_THROWS_AS(compile_regex(wrong), Error);
  }
  CHECK_THROWS_AS(compile_regex(std::string(5000, '(')), Error);
}

TEST_CASE("a regular expression is linear in the text, or is stopped") {
  const std::string many(100'000, 'a');
  CHECK(compile_regex("^[a-z]+$")->search(many));
  CHECK_FALSE(compile_regex("b|c")->search(many));
  CHECK_THROWS_WITH(compile_regex("^(a+)+$")->search(std::string(40, 'a') + "!"),
                    doctest::Contains("\"^(a+)+$\" takes too many steps"));
  CHECK_THROWS_AS(compile_regex("(?=a*b)")->search(many.substr(0, 5000)), Error);
}

}  // namespace
}  // namespace trellis
