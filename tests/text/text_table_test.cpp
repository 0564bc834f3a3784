#include <doctest/doctest.h>
#include <trellis/base/format.hpp>
#include <trellis/base/random.hpp>
#include <trellis/text/text_table.hpp>

#include <cmath>

using namespace trellis;

TEST_CASE("fixed_point gives the digits that printf would") {
  Random random(1);
  std::vector<double> values{0, -0.0, -1e-9, 0.125, 2.5, 0.0005, 9.9996, 99999.99994, 1e30, NAN};
  for (int trial = 0; trial < 500; ++trial) {
    values.push_back((random.uniform() - 0.5) * std::pow(10, random.below(12)));
    values.push_back(static_cast<double>(random.below(100'000)) / 2000);
  }
  for (const double value : values) {
    for (int decimals = 0; decimals < 6; ++decimals) {
      REQUIRE(fixed_point(value, decimals) == fmt::format("{:.{}f}", value, decimals));
    }
  }
}

TEST_CASE("a table lines up wide letters, hides control characters, and can be used again") {
  TextTable table("lr");
  table.add_row({"a long first row", "1"});
  table.clear();
  table.add_row({"東京", "1", "x"});
  table.add_row({"a\x1b", "100"});
  table.add_row({"b"});
  CHECK(table.text() == "東京    1  x\na     100\nb\n");
}
