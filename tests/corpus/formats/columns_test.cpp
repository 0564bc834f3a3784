#include <doctest/doctest.h>
#include <trellis/base/limits.hpp>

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
  CHECK(outline("Ana NNP B-PER\nran VBD _\nfar RB _\n") == "Ana+NNP/B-PER ran+VBD/_ far+RB/_");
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
