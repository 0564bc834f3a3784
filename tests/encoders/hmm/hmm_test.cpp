#include <doctest/doctest.h>
#include <trellis/encoders/hmm/emission_encoder.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/model/compression.hpp>

#include <support/lattices.hpp>
#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;
using doctest::Approx;

namespace {

void check_distributions(const Model& model) {
  const auto& emissions = *model.trained().find<EmissionEncoder>();
  const TransitionTable& table = model.trained().find<TransitionEncoder>()->table();
  const int labels = model.labels.size();
  for (int from = 0; from <= labels; ++from) {
    double onward = from < labels ? std::exp(table.weights.at(table.stop_row(), from)) : 0;
    for (int to = 0; to < labels; ++to) onward += std::exp(table.weights.at(from, to));
    CHECK(onward == Approx(1));
  }
  for (int label = 0; label < labels; ++label) {
    double emitted = 0;
    for (std::uint32_t event = 0; event < emissions.events().index.size(); ++event) {
      emitted += std::exp(emissions.log_probability(event, label));
    }
    CHECK(emitted == Approx(1));
  }
}

Corpus animal_corpus() {
  return slash_corpus(
      "the/D dog/N runs/V\na/D cat/N sleeps/V\nthe/D cat/N runs/V\na/D dog/N sleeps/V\nthe/D old/A "
      "dog/N runs/V");
}

}  // namespace

TEST_CASE("an HMM tags a word that it never saw") {
  const auto model =
      trained(slash_corpus("the/D dog/N runs/V\na/D cat/N sleeps/V"), options_of("model=hmm"));
  CHECK(labels_for(model, "the zorp runs") == "D N V");
  CHECK(std::isfinite(Tagger(model).tag(sentence_of("the zorp runs")).score));
}

TEST_CASE("suffixes and shapes tell what unknown words are") {
  const auto model = trained(
      slash_corpus("walking/V\ntalking/V\nsinging/V\nslowly/R\nbadly/R\nsadly/R\n12/C\n7/C\n345/C"),
      options_of("model=hmm"));
  CHECK(labels_for(model, "zorping") == "V");
  CHECK(labels_for(model, "zorply") == "R");
  CHECK(labels_for(model, "99") == "C");
}

TEST_CASE("an HMM decodes an order that it never saw, and its distributions sum to 1") {
  const auto model = trained(slash_corpus("a/X b/Y"), options_of("model=hmm"));
  CHECK(std::isfinite(Tagger(model).tag(sentence_of("b a")).score));
  check_distributions(*model);
  check_distributions(compress(train(travel_corpus(30), options_of("model=hmm"))));
  check_distributions(train(travel_corpus(30), options_of("model=hmm no-smoothing")));
}

TEST_CASE("maximum likelihood gives the textbook's fractions, and 0 for what is unseen") {
  const auto model = trained(animal_corpus(), options_of("model=hmm no-smoothing"));
  Tagger tagger(model);
  CHECK(std::exp(tagger.log_likelihood(sentence_of("the dog runs"))) ==
        Approx(0.6 * 0.8 * 0.6 * 0.6));
  CHECK(tagger.log_likelihood(sentence_of("the zorp runs")) == minus_infinity);
  CHECK(tagger.tag(sentence_of("the zorp runs")).score == minus_infinity);
  CHECK(labels_for(model, "the zorp runs") == "D N V");
}

TEST_CASE("the likelihood is the sum over all labellings") {
  Tagger tagger(trained(animal_corpus(), options_of("model=hmm")));
  const double likelihood = std::exp(tagger.log_likelihood(sentence_of("dog the zorps")));
  double sum = 0;
  for (const ListedPath& path : list_paths(tagger.lattice())) sum += std::exp(path.score);
  CHECK(likelihood / sum == Approx(1));
}

TEST_CASE("from each start, Baum-Welch never lowers the likelihood") {
  // With smoothing, what never falls is the likelihood times the prior that the old model gives.
  TrainOptions from_model = options_of("model=hmm baum-welch smoothing=false");
  from_model.init = trained(travel_corpus(3, 5), options_of("model=hmm"));
  TrainOptions from_dictionary = options_of("model=hmm");
  from_dictionary.encoders.get<HmmSetup>().tag_dictionary = {
      "d", "Dr T\nMs T\nto P\nfrom P V\nwent V\nVel N\n"};
  for (const TrainOptions& options :
       {options_of("model=hmm states=5"), from_model, from_dictionary}) {
    Trainer trainer(travel_corpus(60), {}, options);
    while (trainer.step()) {
    }
    const auto& passes = trainer.passes();
    for (std::size_t pass = 1; pass < passes.size(); ++pass) {
      CHECK(passes[pass].loss <= passes[pass - 1].loss * (1 + 1e-6));
    }
    CHECK(passes.back().loss < 0.9 * passes.front().loss);
    check_distributions(trainer.model());
  }
}

TEST_CASE("a tag dictionary names the states, and random ones are scored many-to-one") {
  TrainOptions options = options_of("model=hmm");
  options.encoders.get<HmmSetup>().tag_dictionary = {
      "d", "the D\na D\nruns N V\nsleeps V\ndog N\ncat N V\nold A"};
  CHECK(labels_for(trained(animal_corpus(), options), "a cat runs") == "D N V");

  const auto unnamed = trained(animal_corpus(), options_of("model=hmm states=6"));
  CHECK_FALSE(unnamed->has_named_labels);
  CHECK(headline_score(unnamed, animal_corpus()) > 0.9);
  CHECK_THROWS_AS(train(animal_corpus(), options_of("model=hmm baum-welch")), Error);
}
