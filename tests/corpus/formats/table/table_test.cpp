#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("a table reads the same however a spreadsheet or a script saved it") {
  const std::string clean = "Sentence #,Word,Tag\n1,Ana,B-PER\n1,ran,O\n2,Go,O\n";
  const std::vector<std::string> forms{
      clean,
      replace_all(clean, ",", ";"),
      replace_all(clean, ",", "\t"),
      replace_all(clean, ",", ", "),
      replace_all(clean, "\n", ",,\n"),
      replace_all(clean, "\n", "\n,,\n\n"),
      ',' + replace_all(clean, "\n", "\n,"),
      "sep=,\n" + clean,
      "My corpus,,\nExported, at last\n\n" + clean,
      "SENTENCE_ID,TOKEN,LABEL\nSentence: 1,Ana,B-PER\n,ran,O\nSentence: 2,Go,O",
      '"' + replace_all(replace_all(clean, ",", "\",\""), "\n", "\"\n\"") + '"',
      "\tSentence #\tWord\tTag\n0\t1.0\tAna\tB-PER\n1\t1.0\tran\tO\n2\t2.0\tGo\tO\n",
      "Tag,Word,Sentence,\nB-PER,Ana,1,0\nO,ran,1,1\nO,Go,2,2\n",
      "sentence\tword\ttag\n1\t1\tAna\tB-PER\n2\t1\tran\tO\n3\t2\tGo\tO\n",
      "sentence,word,tag\n1,Ana,B-PER\n1,ran,O\nsentence,word,tag\n2,Go,O\n",
      "doc,sentence,word,tag\na,1,Ana,B-PER\na,1,ran,O\nb,1,Go,O\n",
      "token_id,word,tag\n1,Ana,B-PER\n2,ran,O\n1,Go,O\n",
      "word\ttag\nAna\tB-PER\nran\tO\n\nGo\tO\n",
      "word tag\nAna B-PER\nran O\n\nGo O\n",
      "Satz;Wort;Etikett\n1;Ana;B-PER\n1;ran;O\n2;Go;O\n",
      "1,Ana,B-PER\n1,ran,O\n2,Go,O\n",
      "1\tAna\tB-PER\n1\tran\tO\n2\tGo\tO\n",
      "Ana,B-PER\nran,O\n,\nGo,O\n",
      "\"Ana\"\t\"B-PER\"\n\"ran\"\t\"O\"\n\n\"Go\"\t\"O\"\n"};
  for (const std::string& form : forms) {
    CAPTURE(form);
    CHECK(outline(form) == "Ana/B-PER ran/O | Go/O");
  }
}

TEST_CASE("a table's cells may be quoted") {
  CHECK(outline("word\ttag\n\"\"\"\"\tO\n") == "\"/O");
  CHECK(outline("a\tO\n\"\"\"\"\tO\n\",\"\tO\n") == "a/O \"/O ,/O");
  CHECK(outline("word,tag\n\",\",O\n\"a\r\nb\",O\n5\"x,O\n") == ",/O a\nb/O 5\"x/O");
  CHECK(outline("word\tpos\ttag\n\"\t\"\tO\n\"\t``\tO\n") == "\"+\"/O \"+``/O");
  CHECK(outline("word,tag\n\",O\nhi,O\n\",O\n") == "\"/O hi/O \"/O");
}

TEST_CASE("a table's columns are chosen by name") {
  const std::string table = "Sentence #,Word,Tag,POS\n1,Ana,B-PER,NNP\n";
  CHECK(outline(table) == "Ana+NNP/B-PER");
  CHECK(outline(table, {.label_column = "pos"}) == "Ana+B-PER/NNP");
  const Layout layout = corpus_from(table, {.label_column = "3"}).layout;
  CHECK(layout.label_column == "POS");
  CHECK(outline("sentence,pos,word,tag\n1,NNP,Ana,O\n", {.remembered = layout}) == "Ana+O/NNP");
  CHECK(outline("sentence,word\n1,Ana\n2,Go\n", {.needs_labels = false}) == "Ana | Go");
  CHECK(outline("ord,klasse\nAna,navn\n", {.word_column = "ord", .label_column = "klasse"}) ==
        "Ana/navn");
  check_says(outline(table, {.label_column = "chunk"}), {"f:1:", "\"POS\""});
}

TEST_CASE("a row with no word is left out, with a notice") {
  NoticeLog log;
  CHECK(outline("word,tag\na,O\n,O\n\"\",O\n", {.notice = log.notice()}) == "a/O /O");
  check_says(log.text, {"f:3:", "no word"});
}

TEST_CASE("a broken table is an error with its line") {
  check_says(outline("sentence,word,tag\n1,a,O\n1,,,O\n"), {"f:3:", "4 cells", "quotes"});
  check_says(outline("sentence,word,tag\n1,a,O\nTotal: 1\n"), {"f:3:", "1 cell"});
  check_says(outline("sentence,word,tag\n1,a,\n"), {"f:2:", "no label"});
  check_says(outline("sentence,word,tag\n1,\"a,O\n1,b,O\n"), {"f:2:", "never closes"});
}

TEST_CASE("a table may have thousands of columns, each with its name") {
  std::string header = "word,tag";
  std::string row = "Ana,B-PER";
  for (int column = 0; column < 9000; ++column) {
    header += fmt::format(",f{}", column);
    row += ",x";
  }
  const Corpus corpus = corpus_from(header + '\n' + row);
  CHECK(corpus.layout.input_columns == 9001);
  CHECK(corpus.column_names[9001] == "f8999");
}

TEST_CASE("a header may have comments under it, and notes may end sentences") {
  const Corpus corpus = corpus_from(
      "TOKEN\tNE-COARSE\tNE-NESTED\tMISC\n# language = en\n# document_id = a1\n"
      "Mira\tB-pers\tO\t_\n\"\tO\tO\t_\n.\tO\tO\tEndOfSentence\nTartu\tB-loc\tO\t_\n\n"
      "# document_id = a2\nOle\tB-pers\tO\t_\n");
  CHECK(corpus.layout.label_column == "NE-COARSE");
  CHECK(corpus.sentences.size() == 3);
  CHECK(corpus.sentences[0].words() == StringList{"Mira", "\"", "."});
  CHECK(corpus.documents().size() == 2);
}
