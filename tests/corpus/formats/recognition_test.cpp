#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("text that looks like a corpus is read as text, with a notice") {
  const auto notices = [](std::string_view text) {
    NoticeLog log;
    const ReadOptions options{.needs_labels = false, .assumes_text = true, .notice = log.notice()};
    CHECK(corpus_from(text, options).layout.format == Format::text);
    return log.text;
  };
  check_says(notices("Ana NNP B-PER\nran VBD O\n"), {"--input columns"});
  check_says(notices("Ana NNP\nran VBD\n"), {"--input columns"});
  check_says(notices("{\"text\": \"Ana\"}\n"), {"--input json"});
  for (const char* prose :
       {"Ana went to Oslo .\n", "Ana ran\nBo sat\n", "hello\n", "I work at IBM\n", "Hello, world\n",
        "Yes, I know, thanks.\n", "我在北京。\n", "\"Go,\" she said.", "Ana ran .\n",
        "https://example.org/a\n", "[1] Ana ran.\n"}) {
    CAPTURE(std::string(prose));
    CHECK(notices(prose).empty());
  }
}

TEST_CASE("prose is recognised as raw text, whatever the file is called") {
  for (const char* prose :
       {"Ana went to Oslo.", "Hello, world\n", "Ana went to Oslo\nBo ran to London\nHe sat\n"}) {
    CAPTURE(std::string(prose));
    CHECK(corpus_from(prose, {.needs_labels = false}).layout.format == Format::text);
  }
  CHECK(outline("dogs dog\nran run\nfar far\n", {.needs_labels = false}) ==
        "dogs/dog ran/run far/far");
}
