#include <doctest/doctest.h>
#include <support/labelled.hpp>
#include <trellis/base/format.hpp>
#include <trellis/eval/evaluation.hpp>

#include <cmath>

using namespace trellis;
using testing::corpus_with;
using testing::predictions;

namespace {

std::string shown(const SpanCounts& counts) {
  return fmt::format("{}/{}/{}", counts.gold, counts.predicted, counts.correct);
}

// Gold, predicted and correct spans: lenient, then strict.
std::string span_counts(const std::string& gold, const std::string& predicted,
                        std::optional<Scheme> scheme = {}) {
  const Corpus corpus = corpus_with({gold});
  const LabelledPaths paths = predictions({predicted}, scheme.value_or(scheme_of(corpus)));
  const Evaluation lenient = evaluate(corpus, paths);
  const Evaluation strict = evaluate(corpus, paths, {.mode = SpanMode::strict});
  CHECK(lenient.other_mode == strict.scores.spans);
  CHECK(strict.other_mode == lenient.scores.spans);
  return shown(lenient.scores.spans) + ' ' + shown(strict.scores.spans);
}

}  // namespace

TEST_CASE("spans are counted as conlleval and seqeval count them") {
  CHECK(span_counts("O B-X I-X", "O I-X I-X") == "1/1/1 1/0/0");
  CHECK(span_counts("B-X B-Y", "B-X I-Y") == "2/2/2 2/1/1");
  CHECK(span_counts("B-X I-X I-X", "B-X I-Y I-X") == "1/3/0 1/1/0");
  CHECK(span_counts("B-X B-X", "B-X I-X") == "2/1/0 2/1/0");
  CHECK(span_counts("I-X I-X B-X", "I-X I-X B-X") == "2/2/2 2/2/2");
  CHECK(span_counts("S-X S-X", "S-X S-X") == "2/2/2 2/2/2");
  CHECK(span_counts("U-X U-X", "U-X U-X") == "2/2/2 2/2/2");
  CHECK(span_counts("B-X I-X E-X", "B-X E-X S-X") == "1/2/0 1/2/0");
  CHECK(span_counts("B-ARG-LOC", "B-LOC") == "1/1/0 1/1/0");
  CHECK(span_counts("O O", "B-X O") == "0/1/0 0/1/0");
}

TEST_CASE("the scheme comes from gold, and parts of speech have no spans") {
  const Evaluation result =
      evaluate(corpus_with({"VBD NN"}), predictions({"RBD B-X"}, Scheme::iob2));
  CHECK_FALSE(result.has_spans());
  CHECK(result.scores.spans == SpanCounts{});
  CHECK(result.scores.accuracy() == 0);
}

TEST_CASE("a model in another scheme is scored on its spans") {
  CHECK(span_counts("B-X I-X B-X O", "B-X E-X S-X O", Scheme::iobes) == "2/2/2 2/2/2");
  CHECK(span_counts("I-X I-X B-X O", "B-X I-X B-X O", Scheme::iob2) == "2/2/2 2/2/2");
  CHECK(span_counts("B-X L-X O", "I-X I-X O", Scheme::iob2) == "1/1/1 1/0/0");
  const Evaluation result =
      evaluate(corpus_with({"B-X I-X"}), predictions({"B-X E-X"}, Scheme::iobes));
  CHECK(result.scores.accuracy() == 1);
  CHECK(result.illegal.steps == 0);
}

TEST_CASE("bare labels are spans to a model that learnt them as IO") {
  const Corpus gold = corpus_with({"QTY UNIT NAME NAME"});
  CHECK(shown(evaluate(gold, predictions({"QTY UNIT NAME NAME"}, Scheme::io)).scores.spans) ==
        "3/3/3");
  CHECK(evaluate(gold, predictions({"I-QTY I-UNIT I-NAME I-NAME"}, Scheme::io)).scores.accuracy() ==
        1);
}

TEST_CASE("an evaluation breaks its scores down") {
  const Corpus gold = corpus_with({"B-PER I-PER O B-LOC", "O O"}, {"Ana Lee saw Oslo", "It rains"});
  const Evaluation result =
      evaluate(gold, predictions({"B-PER I-PER O I-PER", "O O"}, Scheme::iob2),
               {.knows_word = [](std::string_view word) { return word.size() != 4; }});
  CHECK(result.correct_sentences == 1);
  REQUIRE(result.types.size() == 2);
  CHECK(result.types[0].name + shown(result.types[0].counts) == "LOC1/0/0");
  CHECK(result.types[1].name + shown(result.types[1].counts) == "PER1/2/1");
  CHECK(result.macro_f1() == doctest::Approx(1.0 / 3));
  CHECK(result.illegal.steps == 1);
  CHECK(result.illegal_in_gold.steps == 0);
  CHECK(result.majority_label == "O");
  CHECK(result.baseline.accuracy() == 0.5);
  CHECK(result.unknown_words.value_or(Scores{}).tokens == 1);
  CHECK(result.unknown_words.value_or(Scores{}).correct_tokens == 0);
  CHECK(result.confusion.labels == std::vector<std::string>{"B-LOC", "B-PER", "I-PER", "O"});
  CHECK(result.confusion.counts[0] == std::vector<std::size_t>{0, 0, 1, 0});
}

TEST_CASE("errors are filtered by pattern, and all are counted") {
  const Corpus gold = corpus_with({"B-X O B-Y I-Y"}, {"a b c d"});
  const LabelledPaths predicted = predictions({"O B-X O O"}, Scheme::iob2);
  const Evaluation result =
      evaluate(gold, predicted, {.errors = {.gold = "B-*", .predicted = "O", .limit = 1}});
  CHECK(result.matching_errors == 2);
  REQUIRE(result.errors.size() == 1);
  CHECK(result.errors[0].excerpt.bracketed() == "[a] b c d");
  CHECK(matches_pattern("*-P*R", "B-PER"));
  CHECK(matches_pattern("PRP$", "PRP$"));
  CHECK_FALSE(matches_pattern("B-*-", "B-"));
  CHECK_FALSE(matches_pattern("NN", "NNS"));
}

TEST_CASE("many-to-one gives each state its commonest gold label") {
  const Evaluation result =
      evaluate(corpus_with({"D N V D N N"}), predictions({"0 1 1 2 1 1"}, Scheme::none),
               {.many_to_one = true});
  CHECK(result.scores.correct_tokens == 5);
  CHECK(result.mapping == decltype(result.mapping){{"0", "D"}, {"1", "N"}, {"2", "D"}});
}

TEST_CASE("predictions of another length are refused") {
  CHECK_THROWS_AS(evaluate(corpus_with({"O O"}), predictions({"O"}, Scheme::iob2)), Error);
}

TEST_CASE("the bootstrap agrees with the binomial interval, for few sentences and many") {
  for (const std::size_t count : {400, 20'000}) {
    std::vector<Scores> sentences(count, {.sentences = 1, .tokens = 1});
    for (std::size_t index = 0; index < count * 4 / 5; ++index) sentences[index].correct_tokens = 1;
    const Interval interval = bootstrap_interval(sentences, Scheme::none);
    const double reach = 1.96 * std::sqrt(0.8 * 0.2 / static_cast<double>(count));
    CHECK(std::abs((interval.high - 0.8) / reach - 1) < 0.15);
    CHECK(std::abs((0.8 - interval.low) / reach - 1) < 0.15);
  }
}
