// Training that goes on from a model, with --init.
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>

#include <doctest/doctest.h>

#include <support/training.hpp>

namespace trellis::testing {
namespace {

const std::vector<std::string> kinds_to_go_on{
    "model=crf",
    "model=memm",
    "model=ssvm",
    "model=perceptron",
    "model=hmm",
    "optimizer=lbfgs",
    "encoder=lstm hidden-size=8 word-size=8 shape-size=8 character-size=8 epochs=12 rate=0.03"};

// Each kind of model, as trained and compressed.
void for_each_start(const std::function<void(std::shared_ptr<const Model>)>& check) {
  static const auto starts = [] {
    std::vector<std::shared_ptr<const Model>> models;
    for (const std::string& kind : kinds_to_go_on) {
      models.push_back(trained(travel_corpus(60), options_of(kind)));
      models.push_back(std::make_shared<Model>(compress(*models.back())));
    }
    return models;
  }();
  for (std::size_t index = 0; index < starts.size(); ++index) {
    INFO(kinds_to_go_on[index / 2], std::string(index % 2 == 1 ? ", compressed" : ""));
    check(starts[index]);
  }
}

std::shared_ptr<const Model> gone_on(const std::shared_ptr<const Model>& start, Corpus corpus,
                                     const std::string& settings = "") {
  TrainOptions options = options_of(settings);
  options.init = start;
  return trained(std::move(corpus), options);
}

// An HMM cannot see the word before a name, so it only guesses at these, and a guess may tip.
void check_nothing_is_forgotten(const std::shared_ptr<const Model>& start,
                                const std::shared_ptr<const Model>& model) {
  const Corpus fresh = travel_corpus(40, 9);
  CHECK(headline_score(model, fresh) >=
        headline_score(start, fresh) - (start->kind == "hmm" ? 0.05 : 0));
}

Corpus dates_alone() {
  std::string text;
  for (const char* day : {"Monday", "Friday", "Sunday"}) {
    for (const char* trip :
         {"Dr/O Bara/O went/O to/O Lino/O", "Ms/O Komi/O flew/O from/O Sute/O"}) {
      text += fmt::format("{} from/O {}/B-DATE ./O\n", trip, day);
    }
  }
  return slash_corpus(text);
}

TEST_CASE("a new type is learnt from sentences that mark nothing else, and the old ones stay") {
  for_each_start([](const auto& start) {
    const auto model = gone_on(start, dates_alone());
    CHECK(labels_for(model, "Dr Bara went to Lino from Friday .") ==
          "O B-PER O O B-LOC O B-DATE O");
    check_nothing_is_forgotten(start, model);
  });
}

TEST_CASE("sentences that mark one of the old types do not deny the other") {
  for_each_start([](const auto& start) {
    const auto model = gone_on(start, slash_corpus("Dr/O Bara/B-PER went/O to/O Lino/O ./O\n"
                                                   "Ms/O Oz/B-PER flew/O from/O Sute/O ./O\n"));
    CHECK(labels_for(model, "Dr Bara went to Lino .") == "O B-PER O O B-LOC O");
  });
}

TEST_CASE("one correction mends its mistake, and nothing else changes") {
  for_each_start([](const auto& start) {
    const std::string words = "Ms Kora went to Bed .";
    REQUIRE(labels_for(start, words) == "O B-PER O O B-LOC O");
    const auto model = gone_on(start, slash_corpus("Ms/O Kora/B-PER went/O to/O Bed/O ./O\n"
                                                   "Dr/O Sumi/B-PER rode/O to/O Bate/B-LOC ./O\n"));
    CHECK(labels_for(model, words) == "O B-PER O O O O");
    check_nothing_is_forgotten(start, model);
  });
}

TEST_CASE("a correction that marks nothing denies every type") {
  const auto start = trained(travel_corpus(60));
  REQUIRE(labels_for(start, "to Bed .") == "O B-LOC O");
  const auto model = gone_on(start, slash_corpus("to/O Bed/O ./O\n"));
  CHECK(labels_for(model, "to Bed .") == "O O O");
  check_nothing_is_forgotten(start, model);
}

TEST_CASE("a corpus in another scheme goes on in the model's") {
  const auto start = trained(travel_corpus(60));
  const auto model =
      gone_on(start, slash_corpus("Dr/O Oz/S-PER went/O to/O La/B-LOC Paz/E-LOC ./O\n"));
  CHECK(model->labels.size() == start->labels.size());
  CHECK(labels_for(model, "Dr Oz went to La Paz .") == "O B-PER O O B-LOC I-LOC O");
}

TEST_CASE("--new-labels keeps none of the old labels") {
  for_each_start([](const auto& start) {
    if (start->kind == "hmm") {
      CHECK_THROWS_WITH(gone_on(start, dates_alone(), "new-labels model=hmm"),
                        doctest::Contains("with its labels"));
      return;
    }
    const auto model = gone_on(start, dates_alone(), "new-labels");
    CHECK(model->labels.type_names() == std::vector<std::string>{"DATE"});
  });
}

TEST_CASE("Baum-Welch from a model forgets no word that the new text lacks") {
  const auto start =
      trained(slash_corpus("the/D dog/N runs/V\na/D cat/N sleeps/V\nthe/D yak/N eats/V\n"
                           "yak/N eats/V\neats/V the/D yak/N\n"),
              options_of("model=hmm"));
  const auto model = gone_on(start, slash_corpus("the/D dog/N runs/V\n"), "baum-welch");
  CHECK(labels_for(model, "eats a yak") == "V D N");
  CHECK(model->vocabulary.words.size() == start->vocabulary.words.size());
}

TEST_CASE("the card goes on: credit and terms stay, and the old score does not") {
  Model start = train(travel_corpus(20));
  start.card.set("name", "travels");
  start.card.set("credit", "A travel agency");
  start.card.set("terms", "CC BY-SA 4.0");
  start.card.set(held_out_score_key, "99");
  for (const char* settings : {"", "new-labels"}) {
    const Card card = gone_on(std::make_shared<Model>(start), dates_alone(), settings)->card;
    CHECK(card.get("credit") == "A travel agency");
    CHECK(card.get("terms") == "CC BY-SA 4.0");
    CHECK(card.get("started from") == "travels");
    CHECK(card.get(held_out_score_key).empty());
  }
}

}  // namespace
}  // namespace trellis::testing
