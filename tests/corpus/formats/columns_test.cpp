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

TEST_CASE("CoNLL-U gives its syntactic words") {
  const std::string text =
      "# text = Ana im\n"
      "1\tAna\tAna\tPROPN\tNE\t_\t0\troot\t_\tNER=B-PER\n"
      "2-3\tim\t_\t_\t_\t_\t_\t_\t_\t_\n"
      "2\tin\tin\tADP\tAPPR\t_\t1\tcase\t_\t_\n"
      "3\tdem\tder\tDET\tART\tCase=Dat\t1\tdet\t_\t_\n"
      "3.1\t_\t_\t_\t_\t_\t_\t_\t_\t_\n";
  const std::string expected = "Ana+Ana+NE+_/PROPN in+in+APPR+_/ADP dem+der+ART+Case=Dat/DET";
  CHECK(outline(text) == expected);
  CHECK(outline(replace_all(text, "\t", "   ")) == expected);
  CHECK(corpus_from(text, {.label_column = "XPOS"}).sentences[0].labels ==
        StringList{"NE", "APPR", "ART"});
  CHECK(corpus_from(text, {.label_column = "ner"}).sentences[0].labels ==
        StringList{"B-PER", "O", "O"});
  check_says(outline(text, {.label_column = "deps"}), {"deps holds no labels"});
  check_says(outline(text, {.label_column = "tag"}), {"no column \"tag\"", "xpos"});
  check_says(outline(text + text), {"f:8:", "blank line"});
  check_says(outline(text + "4\tx\n"), {"f:7:", "10 cells"});
}

TEST_CASE("CoNLL-U may have any comment, spaces in forms, and an underscore as a word") {
  const std::string text = replace_all(
      "#sent_id=1\n#text=New York _\n#note\twith a tab\n"
      "0.1\t_\t_\t_\t_\t_\t_\t_\t1:dep\t_\n"
      "1\tNew York\t_\tPROPN…Gloss=a city|SpaceAfter=No\n"
      "2\t_\t_\tSYM…_\n\n",
      "…", "\tX\t_\t0\troot\t_\t");
  CHECK(outline(text) == "New York+_+X+_/PROPN _+_+X+_/SYM");
  const std::string only_xpos = replace_all(replace_all(text, "PROPN", "_"), "SYM", "_");
  CHECK(corpus_from(only_xpos).layout.label_column == "xpos");
}

TEST_CASE("tagged text is cut at each word's last slash") {
  const Corpus corpus = corpus_from("1/2/CD and/or/CC //SYM\n\n\tGo/VB\n");
  CHECK(corpus.sentences[0].words() == StringList{"1/2", "and/or", "/"});
  CHECK(corpus.sentences[1].labels == StringList{"VB"});
  check_says(outline("a/DT b/NN\nc/DT d\n"), {"f:2:", "word/TAG"});
}

TEST_CASE("CRFsuite items have attributes, values and weights") {
  const Corpus corpus =
      corpus_from("@weight:2\n\\:\tw[0]=12\\:30\tx:-0.5\nA\tp=a\\\\b\n\nB\tp=c\n");
  CHECK(outline(corpus) == "12:30/: /A | /B");
  const Sentence& sentence = corpus.sentences[0];
  CHECK(sentence.attributes.names == StringList{"w[0]=12:30", "x", "p=a\\b"});
  CHECK(sentence.attributes.values == std::vector<float>{1, -0.5, 1});
  CHECK(sentence.attributes.of(1) == Range{2, 3});
  CHECK(sentence.weight == 2);
  CHECK(corpus.sentences[1].weight == 1);
  check_says(outline("A\tw=a\nB\tw=http://b\n"), {"f:2:", "\\:"});
}
