// What is judged on held-out data: the temperature, and the score that stops training.
#include <trellis/model/model_file.hpp>

#include <doctest/doctest.h>

#include <support/training.hpp>

namespace trellis::testing {
namespace {

// A word that gives the right label three times in four. So an honest model is 75% sure.
Corpus noisy_corpus(int sentences, std::uint64_t seed) {
  Random random(seed);
  std::string text;
  for (int index = 0; index < sentences; ++index) {
    const bool is_up = random.below(2) == 0;
    text +=
        fmt::format("{}/{}\n", is_up ? "up" : "down", is_up == (random.below(4) > 0) ? "U" : "D");
  }
  return slash_corpus(text);
}

float confidence_in(const std::shared_ptr<const Model>& model, const std::string& word) {
  return Tagger(model).tag(sentence_of(word), {.confidence = true}).token_confidences[0];
}

Model trained_with(Corpus corpus, Corpus held_out, const TrainOptions& options) {
  Trainer trainer(std::move(corpus), std::move(held_out), options);
  while (trainer.step()) {
  }
  return trainer.model();
}

TEST_CASE("the temperature is fitted, on held-out data or by folds, and moves no weight") {
  const TrainOptions options = with_template("U:%x[0,0]\n", "patience=0 epochs=20");
  TrainOptions raw = options;
  raw.calibration = false;
  for (const int held_out : {0, 1000}) {
    const Corpus dev = held_out > 0 ? noisy_corpus(held_out, 2) : Corpus();
    const auto plain = std::make_shared<Model>(trained_with(noisy_corpus(2000, 1), dev, raw));
    const auto fitted = std::make_shared<Model>(trained_with(noisy_corpus(2000, 1), dev, options));
    CHECK(plain->temperature == 1);
    CHECK(confidence_in(plain, "up") > 0.95);
    CHECK(confidence_in(fitted, "up") == doctest::Approx(0.75).epsilon(0.04));

    const auto reloaded = load_model(save_model(*fitted), "");
    CHECK(confidence_in(reloaded, "up") == confidence_in(fitted, "up"));
    fitted->temperature = 1;
    CHECK(confidence_in(fitted, "up") == confidence_in(plain, "up"));
  }
}

TEST_CASE("an unknown label in held-out data is left out of the score") {
  for (const char* text :
       {"Dr/O Bara/? went/O to/O Lino/B-LOC ./O\n", "Dr/? Bara/B-PER went/? to/O Lino/? ./O\n"}) {
    Trainer trainer(travel_corpus(40), slash_corpus(text), options_of("partial"));
    while (trainer.step()) {
    }
    CHECK(trainer.passes().back().score == 1);
  }
  Trainer tags(slash_corpus("the/D dog/N\n"), slash_corpus("the/? dog/N\nthe/N dog/?\n"),
               options_of("partial"));
  while (tags.step()) {
  }
  CHECK(tags.passes().back().score == 0.5);
}

}  // namespace
}  // namespace trellis::testing
