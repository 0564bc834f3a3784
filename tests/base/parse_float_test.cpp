#include <trellis/base/parse_float.hpp>

#include <doctest/doctest.h>

namespace trellis {

TEST_CASE("a float is parsed from all of a text, in decimal, if it fits") {
  CHECK(parse_float("-1.5e3") == -1500.0F);
  CHECK(parse_float(".25") == 0.25F);
  CHECK(parse_float("1e-40") == 1e-40F);
  CHECK(parse_float(std::string_view("123").substr(0, 2)) == 12.0F);
  for (const std::string_view text : {"", " 1", "1 ", "+1", "1,5", "0x10", "1e39", "1e-50", "e"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_float(text).has_value());
  }
}

}  // namespace trellis
