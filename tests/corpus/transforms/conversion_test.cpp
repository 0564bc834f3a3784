#include <doctest/doctest.h>
#include <trellis/base/random.hpp>
#include <trellis/corpus/transforms/conversion.hpp>
#include <trellis/corpus/transforms/relabel.hpp>

#include <numeric>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

namespace {

std::string converted(const Corpus& corpus, Output output, const Notice& notice = {}) {
  Selection all(corpus.sentences.size());
  std::iota(all.begin(), all.end(), 0);
  return write_corpus(corpus, all, {output}, notice);
}

std::string relabelled(std::string_view text, const Relabelling& changes,
                       const Notice& notice = {}) {
  Corpus corpus = corpus_from(text);
  relabel(corpus, changes, notice);
  return outline(corpus);
}

}  // namespace

TEST_CASE("awkward words and labels come back unchanged from every format") {
  const std::array words{"12:30", "a\\b", "#", "#tag", "\"", "\"x\"", ",",    ";",  "=1+1",
                         "'=1",   "'s",   "-", "1/2",  "/",  "None",  "word", "1",  "著",
                         "😀",    "_",    "[", "{",    "|",  "a",     "the",  "ran"};
  const std::array labels{":", ",", "NN", "-LRB-", "''", "#", "$", "VBD"};
  Random random(1);
  Corpus corpus;
  for (int index = 0; index < 200; ++index) {
    Sentence& sentence = corpus.sentences.emplace_back();
    for (std::size_t left = 1 + random.below(8); left > 0; --left) {
      sentence.words().push_back(words[random.below(words.size())]);
      sentence.labels.push_back(labels[random.below(labels.size())]);
    }
  }
  for (const Output output : {Output::json, Output::columns, Output::conllu, Output::table,
                              Output::slash, Output::crfsuite, Output::huggingface}) {
    CAPTURE(std::string(output_names[output]));
    NoticeLog log;
    Corpus back = corpus_from(converted(corpus, output, log.notice()));
    for (Sentence& sentence : back.sentences) sentence.columns.resize(1);
    CHECK(outline(back) == outline(corpus));
    CHECK(log.text.empty());
  }
}

TEST_CASE("attributes and character spans come back unchanged") {
  const std::string items = "@weight:0.5\n\\:\tw=12\\:30\tx:-1.25\n\n";
  CHECK(converted(corpus_from(items), Output::crfsuite) == items);
  const std::string spans = R"({"text":"Zoë  Lee, 😀","label":[[0,8,"PER"]]})"
                            "\n";
  CHECK(converted(corpus_from(spans), Output::doccano) == spans);
}

TEST_CASE("a table keeps the names of its columns") {
  const auto rewritten = [](std::string_view table, const ReadOptions& options = {}) {
    NoticeLog log;
    const std::string text = converted(corpus_from(table, options), Output::table, log.notice());
    return text + log.text;
  };
  const std::string table = "Sentence #,Word,\"POS, Penn\",Tag\n1,Ana,NNP,B-PER\n";
  CHECK(rewritten(table) == table);
  CHECK(rewritten(table, {.label_column = "2"}) ==
        "Sentence #,Word,Tag,\"POS, Penn\"\n1,Ana,B-PER,NNP\n");
  CHECK(rewritten("Satz;Wort;Etikett\n7;Ana;B-PER\n7;ran;O\n") ==
        "Satz,Wort,Etikett\n1,Ana,B-PER\n1,ran,O\n");
  CHECK(rewritten("Token,,NER\nAna,x,B-PER\n") == "sentence,Token,column1,NER\n1,Ana,x,B-PER\n");
  CHECK(rewritten("Sent,Token\n1,Ana\n", {.needs_labels = false}) == "Sent,Token\n1,Ana\n");
}

TEST_CASE("what a format cannot hold is reported") {
  NoticeLog log;
  const Corpus corpus = corpus_from("# by me\n1\tNew York\tNNP\tB-LOC\n", {.keeps_rows = true});
  CHECK(converted(corpus, Output::slash, log.notice()) == "New_York/B-LOC\n");
  check_says(log.text, {"input columns", "ids", "comments", "f:2:", "\"New_York\"", "changed: 1"});
}

TEST_CASE("schemes convert, with a notice where spans are lost") {
  const std::string text = "a/B-X b/I-X c/B-X d/O e/B-Y";
  CHECK(relabelled(text, {.scheme = Scheme::iob1}) == "a/I-X b/I-X c/B-X d/O e/I-Y");
  CHECK(relabelled(text, {.scheme = Scheme::iobes}) == "a/B-X b/E-X c/S-X d/O e/S-Y");
  CHECK(relabelled(text, {.scheme = Scheme::bilou}) == "a/B-X b/L-X c/U-X d/O e/U-Y");
  CHECK(relabelled(text, {.scheme = Scheme::none}) == "a/X b/X c/X d/O e/Y");
  CHECK(relabelled("a/I-X b/I-X c/B-X d/O e/I-Y", {.scheme = Scheme::iob2}) == text);
  NoticeLog log;
  CHECK(relabelled(text, {.scheme = Scheme::io}, log.notice()) == "a/I-X b/I-X c/I-X d/O e/I-Y");
  check_says(log.text, {"spans lost: 1"});
  CHECK_THROWS_WITH(relabelled("a/NN", {.scheme = Scheme::iob2}), doctest::Contains("--scheme io"));
  CHECK_THROWS_WITH(relabelled("a/B-X b/B-X c/?", {.scheme = Scheme::iobes}),
                    doctest::Contains("partial"));
}

TEST_CASE("types are renamed, dropped and kept") {
  const std::string text = "a/B-gpe b/B-geo c/I-geo d/B-O";
  NoticeLog log;
  CHECK(relabelled(text, {{{"gpe", "LOC"}, {"geo", "LOC"}}, {}, {"LOC"}}, log.notice()) ==
        "a/B-LOC b/B-LOC c/I-LOC d/O");
  check_says(log.text, {"leaves 2 of 3", "\"O\" dropped: 1"});
  CHECK(relabelled(text, {{{"gpe", "O"}}, {"geo"}}) == "a/O b/O c/O d/B-O");
  CHECK(relabelled("a/NNS b/VB", {{{"NNS", "NN"}}}) == "a/NN b/VB");
  CHECK(relabelled("a/B-X b/O c/I-X", {}) == "a/B-X b/O c/I-X");
}

TEST_CASE("a type that the corpus lacks is an error that lists those it has") {
  const std::string text = "a/B-PER b/B-LOC";
  for (const Relabelling& changes :
       {Relabelling{.renamed = {{"per", "X"}}}, Relabelling{.dropped = {"per"}},
        Relabelling{.kept = {"LOC", "per"}}}) {
    CHECK_THROWS_WITH(relabelled(text, changes),
                      R"(nothing is labelled "per"; choose among "LOC" or "PER")");
  }
  CHECK_THROWS(relabelled(text, {.renamed = {{"PER", "X"}}, .kept = {"PER"}}));
}

TEST_CASE("records of several sentences stay documents as columns") {
  const Corpus corpus = corpus_from(R"({"text": "Ana ran. She sat.", "label": [[0, 3, "PER"]]}
                                       {"text": "Go.", "label": []})");
  CHECK(corpus_from(converted(corpus, Output::columns)).documents() == corpus.documents());
  CHECK(corpus.documents() == std::vector<Range>{{0, 2}, {2, 3}});
}
