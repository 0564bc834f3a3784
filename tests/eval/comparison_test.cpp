#include <doctest/doctest.h>
#include <support/labelled.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>
#include <trellis/eval/reports.hpp>

#include <cmath>

using namespace trellis;
using testing::corpus_with;

namespace {

// On two tokens its paths weigh BB 36, AA 30, AB 24 and BA 4, and greedy search takes AA.
std::shared_ptr<Model> garden_path_model() {
  auto model = std::make_shared<Model>();
  model->labels.add("A");
  model->labels.add("B");
  TransitionTable table(2);
  const auto set_row = [&table](int row, float to_a, float to_b) {
    table.weights.row(row)[0] = std::log(to_a);
    table.weights.row(row)[1] = std::log(to_b);
  };
  set_row(table.start_row(), 6, 4);
  set_row(0, 5, 4);
  set_row(1, 1, 9);
  model->encoders.push_back(std::make_shared<TransitionEncoder>(table));
  return model;
}

}  // namespace

TEST_CASE("a comparison tells search errors from model errors") {
  const std::vector<NamedModel> models{{"m", garden_path_model()}};
  const Comparison result =
      compare_models(models, corpus_with({"A", "A A", "A A", "B B"}), {.listed_differences = 1});
  REQUIRE(result.contenders.size() == 3);
  const Contender& greedy = result.contenders[0];
  const Contender& viterbi = result.contenders[2];
  CHECK(greedy.search_errors == 3);
  CHECK(viterbi.search_errors == 0);
  CHECK(greedy.model_errors == 2);
  CHECK(viterbi.model_errors == 2);
  // The worse search is the more accurate here, and the table must say so.
  CHECK(greedy.scores.correct_tokens == 5);
  CHECK(viterbi.scores.correct_tokens == 3);
  CHECK(result.differing_sentences == 3);
  REQUIRE(result.differences.size() == 1);
  CHECK(result.differences[0].excerpt.sentence == 1);
  CHECK(comparison_text(result).ends_with(
      "m     greedy   A  A\nm     beam 4   B  B\nm     viterbi  B  B\n"));
}

TEST_CASE("a gold label that the model never saw is an error like any other") {
  const Evaluation result = evaluate_model(garden_path_model(), corpus_with({"B NEW"}));
  CHECK(result.scores.accuracy() == 0.5);
  CHECK_FALSE(result.unknown_words);
}

TEST_CASE("states with no names are scored many-to-one") {
  const auto model = garden_path_model();
  model->has_named_labels = false;
  const Corpus gold = corpus_with({"UH", "NN NN"});
  CHECK(evaluate_model(model, gold).scores.accuracy() == 1);
  const std::vector<NamedModel> models{{"m", model}};
  CHECK(compare_models(models, gold).contenders.back().scores.accuracy() == 1);
}
