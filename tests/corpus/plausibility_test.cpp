#include <doctest/doctest.h>
#include <trellis/corpus/plausibility.hpp>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("one line says what was read") {
  CHECK(
      describe_reading(corpus_from("1\tMira\tB-PER\tO\n2\tTartu\tB-ORG\tB-LOC\n3\tran\tO\tO\n")) ==
      "read f as columns: words from column 1, labels from column 2 (could also be 3); "
      "scheme iob2; 1 sentence, 3 tokens, 2 spans");
  CHECK(describe_reading(corpus_from("word,pos\nAna,NNP\nran,VBD\n")) ==
        "read f as table: words from column \"word\", labels from column \"pos\"; "
        "scheme none; 1 sentence, 2 tokens, 2 labels");
  check_says(describe_reading(corpus_from(
                 R"({"tokens": ["Ana", "ran"], "pos_tags": [1, 2], "ner_tags": ["B-PER", "O"]})")),
             {"labels from \"ner_tags\" (could also be \"pos_tags\")"});
}

TEST_CASE("files that were read in different ways are named apart") {
  Corpus corpus;
  corpus.read(bytes_of("Ana B-PER\n"), "a", {});
  corpus.read(bytes_of("Ana/B-PER ran/O\n"), "b", {});
  corpus.read(bytes_of("Bo B-PER\n"), "c", {});
  check_says(describe_reading(corpus), {"a and 1 more file as columns", "; b as slash"});
}

TEST_CASE("words that are all ids are refused, unless the user chose them") {
  const std::string ids = "t1 B-PER\nt2 O\nt3 O\nt4 O\nt5 B-LOC\n";
  check_says(outline(ids), {"f:1:", "ids such as \"t1\"", "--word-column"});
  CHECK(corpus_from(ids, {.word_column = "0"}).token_count() == 5);
  CHECK(corpus_from("6 L\n6 L\n6 L\n6 L\n6 L\n1 F\n").token_count() == 6);
  check_says(outline("sentence_id,pos,tag\n1,NNP,B-PER\n1,VBD,O\n"), {"no column of words"});
  check_says(outline("sentence_id,lemma,pos\n1,be,VBD\n1,it,PRP\n"), {"no column of words"});
}

TEST_CASE("as many labels as words are refused, unless the user chose them") {
  std::string text;
  for (char letter = 'a'; letter <= 'z'; ++letter) text += fmt::format("{0}{0}s\t{0}{0}\n", letter);
  check_says(outline(text), {"26 different labels for 26 different words", "--label-column"});
  CHECK(corpus_from(text, {.label_column = "1"}).token_count() == 26);
}

TEST_CASE("a corpus with nothing but O cannot be learnt from") {
  CHECK_THROWS_WITH(require_something_labelled(corpus_from("Mira O\nleft O\n")),
                    doctest::Contains("f: every label is O"));
  CHECK_NOTHROW(require_something_labelled(corpus_from("Mira O\n\nTartu B-LOC\n")));
}

TEST_CASE("a table with a whole text in each row is not read as a token on each row") {
  const std::string table = "id,text,mood\n1,Ana left Oslo.,sad\n2,\"Yes, it is cold\",glad\n";
  check_says(outline(table), {"whole text under \"text\""});
  check_says(outline(table, {.remembered = Layout{}, .needs_labels = false}),
             {"--text-column \"text\""});
  check_says(notices_of(table, {.needs_labels = false, .assumes_text = true}), {"--text-column"});
  CHECK(outline("sentence,word,tag\nAna left Oslo,Ana,B-PER\nAna left Oslo,left,O\n") ==
        "Ana/B-PER left/O");
}
