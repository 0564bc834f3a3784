#include <doctest/doctest.h>
#include <trellis/base/error.hpp>
#include <trellis/base/names.hpp>

using namespace trellis;

TEST_CASE("an error names its file and line") {
  CHECK(std::string(Error({"a.txt", 3}, "bad").what()) == "a.txt:3: bad");
  CHECK(std::string(Error({"a.txt"}, "bad").what()) == "a.txt: bad");
  CHECK(std::string(Error({"", 3}, "bad").what()) == "line 3: bad");
}

TEST_CASE("quoted text is short, valid and free of control characters") {
  CHECK(quote("a\x1b[2Jb\xff") == "\"a [2Jb�\"");
  CHECK(quote(std::string(1000, 'x')) == '"' + std::string(60, 'x') + "…\"");
}

TEST_CASE("a name is found in any letter case, and a wrong one lists the choices") {
  enum class Colour : char { red, green, blue };
  constexpr Names<Colour, 3> names{"colour", {"red", "green", "blue"}};
  CHECK(names.parse("Green") == Colour::green);
  CHECK(names[Colour::blue] == "blue");
  CHECK_THROWS_WITH(names.parse("pink"), "unknown colour \"pink\"; choose red, green or blue");
}
