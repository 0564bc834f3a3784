#include <doctest/doctest.h>
#include <support/labelled.hpp>
#include <trellis/eval/reports.hpp>
#include <trellis/text/text_table.hpp>

using namespace trellis;
using testing::corpus_with;
using testing::predictions;

TEST_CASE("statistics count spans and phrases, and show the commonest in context") {
  const CorpusStatistics statistics = describe_corpus(corpus_with(
      {"B-LOC O B-LOC I-LOC", "B-PER O B-LOC I-LOC"}, {"Oslo and New York", "Ana saw New York"}));
  CHECK(statistics.tokens == 8);
  CHECK(statistics.distinct_words == 6);
  REQUIRE(statistics.types.size() == 2);
  CHECK(statistics.types[0].name == "LOC");
  CHECK(statistics.types[0].count == 3);
  CHECK(statistics.types[0].distinct == 2);
  CHECK(statistics.types[0].example.bracketed() == "Oslo and [New York]");
  CHECK(statistics.labels.size() == 4);
}

TEST_CASE("the confusion matrix is printed in counts or by rows") {
  const Confusion confusion =
      evaluate(corpus_with({"NN NN NN VB"}), predictions({"NN NN VB VB"}, Scheme::none)).confusion;
  CHECK(confusion_text(confusion, ConfusionScale::counts)
            .ends_with("    NN  VB\nNN   2   1\nVB   .   1\n"));
  CHECK(confusion_text(confusion, ConfusionScale::rows)
            .ends_with("NN  66.7   33.3\nVB     .  100.0\n"));
}

TEST_CASE("labels and words stay text in SVG and on a terminal") {
  const Corpus corpus = corpus_with({"<i>&\x1b[2J"});
  const Evaluation evaluation =
      evaluate(corpus, predictions({"<i>"}, Scheme::none), {.errors = {.limit = 1}});
  for (const std::string& svg : {confusion_svg(evaluation.confusion, ConfusionScale::rows),
                                 histogram_svg(describe_corpus(corpus).labels)}) {
    CHECK(svg.find("&#60;i&#62;&#38; [2J") != std::string::npos);
    CHECK(svg.find("<i>") == std::string::npos);
  }
  const std::string text =
      evaluation_text(evaluation) + errors_text(evaluation) + conlleval_text(evaluation, true);
  CHECK(text.find('\x1b') == std::string::npos);
}

TEST_CASE("a file name that is not UTF-8 is printed as far as it can be") {
  CHECK(printable("caf\xe9.txt:1") == "caf\ufffd.txt:1");
  CHECK(printable("caf\xf0") == "caf\ufffd");
}

TEST_CASE("a table lines up wide characters and accents") {
  TextTable table("lr");
  table.add_row({"北京", "1"});
  table.add_row({"e\u0301", "10"});
  CHECK(table.text() == "北京   1\ne\u0301     10\n");
  CHECK(counted(1234567, "token") == "1,234,567 tokens");
  CHECK(counted(1, "token") == "1 token");
}
