#include <doctest/doctest.h>
#include <trellis/base/random.hpp>
#include <trellis/base/string_list.hpp>

using namespace trellis;

TEST_CASE("a string list holds what was put in it, by either way, and through reuse") {
  Random random(1);
  std::string text;
  for (int index = 0; index < 200; ++index) text += static_cast<char>('a' + random.below(26));
  StringList list;
  for (int round = 0; round < 50; ++round) {
    list.clear();
    std::vector<std::string> expected;
    for (std::size_t left = random.below(60); left > 0; --left) {
      const auto item = std::string_view(text).substr(random.below(200), random.below(40));
      const auto way = random.below(3);
      expected.emplace_back(way == 0 && !list.empty() ? list[0] : item);
      if (way == 0) list.push_back(list.empty() ? item : list[0]);
      if (way > 0) list.push_back(item, text.data() + text.size() - (item.data() + item.size()));
    }
    const StringList copy = list;
    CHECK(copy == list);
    CHECK(copy.spare_bytes() == 0);
    REQUIRE(copy.size() == expected.size());
    for (std::size_t index = 0; index < copy.size(); ++index) CHECK(copy[index] == expected[index]);
  }
  CHECK_FALSE(StringList{"ab", "c"} == StringList{"a", "bc"});
  CHECK_FALSE(StringList{"ab"} == StringList{"ac"});
}
