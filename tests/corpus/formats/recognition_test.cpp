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
       {"Ana went to Oslo.", "Hello, world\n", "We won; 30% 40%.\nThey lost; 20% 10%.\n",
        "Ana went to Oslo\nBo ran to London\nHe sat\n"}) {
    CAPTURE(std::string(prose));
    CHECK(corpus_from(prose, {.needs_labels = false}).layout.format == Format::text);
  }
  CHECK(outline("dogs dog\nran run\nfar far\n", {.needs_labels = false}) ==
        "dogs/dog ran/run far/far");
}

TEST_CASE("a format that is not read is refused by its name, with the way out") {
  using namespace std::string_literals;
  check_says(outline("\x1f\x8b\x08\0\0\0\0\0"s), {"f: ", "gzip", "gunzip"});
  check_says(outline("PK\x03\x04\x14\0\x06\0\x08\0\0\0"s), {"xlsx", "CSV"});
  check_says(outline("PAR1\x15\x04\x15\x20\x15\x24\x4c\x15\x04\x15\0\x12\0\0"s),
             {"Parquet", "JSON Lines"});
  check_says(
      outline("1017|t|Iron overload\n1017|a|It is rare.\n1017\t0\t13\tIron overload\tDisease\n"),
      {"PubTator", "brat"});
  check_says(outline("( (S (NP (NNP Ana))\n    (VP (VBD ran))))\n"), {"Penn Treebank", "word/TAG"});
  check_says(outline("(ROOT\n  (S (NP (NNP Ana))))\n"), {"Penn Treebank"});
  check_says(outline("<?xml version=\"1.0\"?><xmi:XMI></xmi:XMI>"), {"UIMA", "WebAnno"});
  check_says(outline("TRAIN_DATA = [(\"Ana\", {})]\n"), {"Python", "json.dump"});
  check_says(outline("O B-genre\nO O O\nO\n"), {"without their words", "paste"});
  CHECK(outline("( ( O\nAna NNP B-PER\n") == "(+(/O Ana+NNP/B-PER");
}
