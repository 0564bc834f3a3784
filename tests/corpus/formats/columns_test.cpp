#include <doctest/doctest.h>
#include <trellis/base/limits.hpp>
#include <trellis/base/random.hpp>
#include <trellis/corpus/formats/cells.hpp>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("columns are cut at tabs or at spaces") {
  CHECK(outline("Ana NNP B-PER\nran VBD O\n\nGo VB O\n") == "Ana+NNP/B-PER ran+VBD/O | Go+VB/O");
  CHECK(outline("New York\tB-LOC") == "New York/B-LOC");
  CHECK(outline("Ana    B-PER\n ran\tO\nfar   O\n") == "Ana/B-PER ran/O far/O");
  CHECK(outline("Ana\t\tB-PER\nwandered\tO\nfar\t\tO\n") == "Ana/B-PER wandered/O far/O");
  CHECK(outline("Ana\tB-PER\nNew York\tB-LOC\nran O\n") == "Ana/B-PER New York/B-LOC ran/O");
  CHECK(outline("a\tO\t\n\t\nb \t O\n\tO\n \tO\n") == "a/O | b/O /O  /O");
}

TEST_CASE("odd words are ordinary tokens") {
  CHECK(outline("著\tO\nà\tO") == "著/O à/O");
  CHECK(outline("著 O\nà O") == "著/O à/O");
  CHECK(outline("\"\tO\nhi\tO\n\"\tO\n") == "\"/O hi/O \"/O");
  CHECK(outline("None\tO\nNA\tO\nnull\tO\n") == "None/O NA/O null/O");
  CHECK(outline("[\tO\n{\tO\n") == "[/O {/O");
  CHECK(outline("1 CD\n2 CD\n") == "1/CD 2/CD");
  CHECK(outline(", ,\n, ,\n. .\n") == ",/, ,/, ./.");
  CHECK(outline("the\tDT\nword\tPOS\n") == "the/DT word/POS");
  CHECK(outline("and/or CC\n1/2 CD\n") == "and/or/CC 1/2/CD");
  CHECK(outline("dogs\tNumber=Plur\nran\tTense=Past\n") == "dogs/Number=Plur ran/Tense=Past");
}

TEST_CASE("a number sign is a token where the line is a row, and else a comment") {
  CHECK(outline("#oslo\tB-LOC\n#\tO") == "#oslo/B-LOC #/O");
  CHECK(outline("# text = #oslo\n# by Ana\n#oslo\tB-LOC\n") == "#oslo/B-LOC");
  CHECK(outline("# a remark\n# # B-NP\n5 CD I-NP\n") == "#+#/B-NP 5+CD/I-NP");
  CHECK(outline("# remark\na DT\n# #\n") == "a/DT #/#");
  CHECK(outline("#\tsource\t2010\n1\tAna\tB-PER\n2\t#\tO\n3\tx\tO\n4\ty\tO\n") ==
        "Ana/B-PER #/O x/O y/O");
}

TEST_CASE("documents start at -DOCSTART- and at newdoc") {
  const Corpus corpus =
      corpus_from("-DOCSTART- -X- O\n\na O\n\nb O\n-DOCSTART-\nc O\n\n# newdoc\nd O\n");
  CHECK(outline(corpus) == "a/O | b/O | c/O | d/O");
  std::string starts;
  for (const Sentence& sentence : corpus.sentences) starts += sentence.starts_document ? 'y' : 'n';
  CHECK(starts == "ynyy");
  CHECK(corpus.locate(2, 0).line == 7);
}

TEST_CASE("the label is the last column that holds labels") {
  CHECK(outline("1\tAna\tB-PER\t-\tkim\n2\tran\tO\n3\tfar\tO\t-\t-\n") == "Ana/B-PER ran/O far/O");
  CHECK(outline("1\tYes\tO\n\n1\tNo\tO\n\n1\tAna\tB-PER\n") == "Yes/O | No/O | Ana/B-PER");
  CHECK(outline("Ana NNP B-PER\nran VBD _\nfar RB _\n") == "Ana+NNP/B-PER ran+VBD/O far+RB/O");
  CHECK(outline("Ana B-PER 0.9\nran O 0.75\n") == "Ana+0.9/B-PER ran+0.75/O");
  CHECK(outline("B-PER\tAna\nO\tran\n") == "Ana/B-PER ran/O");
  CHECK(outline("Ana NNP B-PER\n", {.label_column = "1"}) == "Ana+B-PER/NNP");
  CHECK(outline("x Ana B-PER\n", {.word_column = "1"}) == "Ana+x/B-PER");
  check_says(outline("Ana O\n", {.label_column = "2"}), {"no column \"2\"", "from 0 to 1"});
}

TEST_CASE("a broken row is an error with its line") {
  check_says(outline("Ana NNP B-PER\nran O\n"), {"f:2:", "2 cells where other rows have 3"});
  check_says(outline("a DT O\n# O\nb NN O\n"), {"f:2:"});
  check_says(outline("a O\nb O\nNew York B-LOC\n"), {"f:3:", "put tabs"});
  check_says(outline("a\tO\nb\tO\nNew York\n"), {"f:3:", "1 cell"});
  check_says(outline("a\tO\nb\tO\nNew\tYork\tB-LOC\n"), {"f:3:", "3 cells"});
}

TEST_CASE("a file with nothing to learn from says why") {
  check_says(outline(""), {"f: the file holds no sentences"});
  check_says(outline("hello"), {"no column of labels"});
  check_says(outline("Ana went to Oslo.\nShe liked it there.\n"), {"raw text"});
}

TEST_CASE("labels that are integers need names") {
  check_says(outline("Ana 1\nran 0\n"), {"--label-names"});
  CHECK(outline("Ana 1\nran 0\n", {.label_names = {"O", "B-PER"}}) == "Ana/B-PER ran/O");
  CHECK(outline("Ana 1\nran 0\n", {.scheme = Scheme::none}) == "Ana/1 ran/0");
  check_says(outline("Ana 2\n", {.label_names = {"O", "B-PER"}}), {"f:1:", "0 to 1"});
}

TEST_CASE("a model's layout tells which columns to read, where it fits") {
  const Layout tags{Format::columns, "0", "1", 2};
  CHECK(outline("Ana NNP B-NP\n", {.remembered = tags}) == "Ana+B-NP/NNP");
  const Layout chunks{Format::columns, "0", "2", 2};
  CHECK(outline("Ana NNP\n", {.remembered = chunks, .needs_labels = false}) == "Ana+NNP");
  CHECK(outline("Ana NNP B-NP\n", {.remembered = chunks, .needs_labels = false}) == "Ana+NNP/B-NP");
  CHECK(outline("Ana\nran\n", {.remembered = chunks, .needs_labels = false}) == "Ana ran");
  const Layout numbered{Format::columns, "1", "2", 1};
  CHECK(outline("Ana\tB-PER\n", {.remembered = numbered}) == "Ana/B-PER");
  CHECK(outline("1\tAna\n2\tran\n", {.remembered = numbered, .needs_labels = false}) == "Ana ran");
  const Layout plain{Format::columns, "0", "1", 1};
  CHECK(outline("1\tAna\tB-PER\n", {.remembered = plain}) == "Ana/B-PER");
}

TEST_CASE("a sentence past the limit is refused") {
  std::string text;
  for (std::size_t token = 0; token <= limits::sentence_tokens; ++token) text += "a O\n";
  check_says(outline(text), {"f:1:", "blank lines"});
}

TEST_CASE("of several layers of spans, the fullest is read") {
  CHECK(outline("1\tMira\tB-PER\tO\n2\tof\tO\tO\n3\tTartu\tB-ORG\tB-LOC\n4\tUni\tI-ORG\tO\n") ==
        "Mira/B-PER of/O Tartu/B-ORG Uni/I-ORG");
  CHECK(outline("Mira B-PER O\nran O O\n") == "Mira/B-PER ran/O");
  CHECK(outline("Mira B-PER +\nran O +\nfar O -\n") == "Mira++/B-PER ran++/O far+-/O");
  CHECK(outline("Mira B-PER O\nTartu B-ORG B-LOC\n", {.label_column = "2"}) ==
        "Mira+B-PER/O Tartu+B-ORG/B-LOC");
}

TEST_CASE("chunks, and gold labels beside a prediction, are no layers") {
  CHECK(outline("Ana B-NP B-PER\nran B-VP O\nhome B-NP O\n") ==
        "Ana+B-NP/B-PER ran+B-VP/O home+B-NP/O");
  CHECK(outline("a B-X B-X\nb B-X B-X\nc B-X O\n") == "a+B-X/B-X b+B-X/B-X c+B-X/O");
}

TEST_CASE("later files, and a model's test files, keep to the first layer chosen") {
  const std::string inner_is_fuller = "Bo B-ORG B-PER O\nCy I-ORG B-PER O\n";
  Corpus corpus = corpus_from("Mira B-PER O\nran O O\n");
  CHECK(outline(inner_is_fuller, {.remembered = corpus.layout}) == "Bo/B-ORG Cy/I-ORG");
  corpus.read(bytes_of(inner_is_fuller), "g", {});
  CHECK(outline(corpus) == "Mira/B-PER ran/O | Bo/B-ORG Cy/I-ORG");
}

TEST_CASE("blank lines end sentences inside a document that an id names") {
  const std::string text =
      "d1\t0\tMira\tB-PER\nd1\t1\tleft\tO\n\nd1\t0\tShe\tO\nd1\t1\tslept\tO\n\n"
      "d2\t0\tIt\tO\nd2\t1\tthawed\tO\n";
  for (const std::string& file : {text, replace_all(text, "\t", " ")}) {
    const Corpus corpus = corpus_from(file);
    CHECK(outline(corpus) == "Mira/B-PER left/O | She/O slept/O | It/O thawed/O");
    CHECK(corpus.documents().size() == 2);
  }
}

TEST_CASE("offsets and ids before the words are not words") {
  CHECK(outline("1-1\t0-3\tAna\tB-PER\n1-2\t4-7\tran\tO\n1-3\t8-11\tfar\tO\n") ==
        "Ana/B-PER ran/O far/O");
  CHECK(outline("0 3 Ana B-PER\n4 7 ran O\n8 11 far O\n") == "Ana/B-PER ran/O far/O");
}

TEST_CASE("an indent, or a language before every word, is not part of it") {
  CHECK(outline("\tMira NNP B-PER\n\tleft VBD O\n\n\tIt PRP O\n") ==
        "Mira+NNP/B-PER left+VBD/O | It+PRP/O");
  CHECK(outline("\tMira\tB-PER\n\tNew York\tB-LOC\n") == "Mira/B-PER New York/B-LOC");
  CHECK(outline("en:Mira\tB-PER\nen::\tO\n") == "Mira/B-PER :/O");
  CHECK(outline("en:Mira\tB-PER\nran\tO\n") == "en:Mira/B-PER ran/O");
}

TEST_CASE("a type may have spaces in it") {
  CHECK(outline("-DOCSTART- -X- O\nis _ O\nhead _ B-Job Title\nchef _ I-Job Title\n") ==
        "is+_/O head+_/B-Job Title chef+_/I-Job Title");
  check_says(outline("a O\nb O\nAna B-PER 0.9\n"), {"f:3:", "3 cells"});
}

TEST_CASE("rows of markup end sentences, and are no tokens") {
  CHECK(
      outline(
          "<DOC>\n<HEADLINE>\nMira B-PER\n</HEADLINE>\n<s id=\"1\">\nleft O\n<g/>\n. O\n</s>\n") ==
      "Mira/B-PER | left/O ./O");
  CHECK(outline("<s> O\nAna B-PER\n</s> O\n") == "<s>/O Ana/B-PER </s>/O");
}

TEST_CASE("ids, markup and types with spaces are known in their rarer forms too") {
  CHECK(outline("1.0\tAna\tB-PER\n2.0\tran\tO\n") == "Ana/B-PER ran/O");
  CHECK(outline("news Ana B-PER\nnews ran O\nnews far O\n\nblog It O\nblog is O\n") ==
        "Ana/B-PER ran/O far/O | It/O is/O");
  CHECK(outline("<H> O\nAna NNP B-PER\nran VBD O\nfar RB O\n</H> O\n") ==
        "Ana+NNP/B-PER ran+VBD/O far+RB/O");
  CHECK(outline("Ana B-PER\nhead B-Job Title\nchef I-Job Title\n") ==
        "Ana/B-PER head/B-Job Title chef/I-Job Title");
  CHECK(outline("Ana\tB- PER\nran\tO\n") == "Ana/B-PER ran/O");
}

TEST_CASE("a line is cut alike whether or not the bytes after it may be read") {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text;
    for (int index = 0; index < 140; ++index) text += "ab \t,"[random.below(5)];
    const std::string_view line = std::string_view(text).substr(0, random.below(70));
    const char separator = " \t,"[trial % 3];
    Cells plain;
    Cells quick{"left over"};
    split_cells(line, separator, plain);
    split_cells(line, separator, quick, text.size() - line.size());
    REQUIRE(quick == plain);
  }
}
