#include <doctest/doctest.h>
#include <trellis/lattice/viterbi.hpp>
#include <trellis/model/explanation.hpp>
#include <trellis/model/inspection.hpp>

#include <set>
#include <support/lattices.hpp>
#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;
using doctest::Approx;

namespace {

// A model with these labels, and only transitions, which are given as {row, label, score}.
std::shared_ptr<const Model> chain_model(Scheme scheme, const std::string& names,
                                         const std::vector<std::tuple<int, int, double>>& scores) {
  Model model{.labels = LabelSet(scheme)};
  const StringList labels = split_at_spaces(names);
  for (std::size_t label = 0; label < labels.size(); ++label) model.labels.add(labels[label]);
  TransitionTable table(model.labels.size());
  for (const auto& [row, label, score] : scores) {
    table.weights.row(row)[label] = static_cast<float>(score);
  }
  model.encoders = {std::make_shared<TransitionEncoder>(table)};
  return std::make_shared<Model>(model);
}

std::shared_ptr<const Model> two_label_model() {
  using std::log;
  return chain_model(
      Scheme::none, "A B",
      {{2, 0, log(6)}, {2, 1, log(4)}, {0, 0, log(5)}, {0, 1, log(4)}, {1, 1, log(9)}});
}

constexpr std::array tagger_decoders{"viterbi", "greedy", "beam", "posterior"};

}  // namespace

TEST_CASE("confidence is the marginal of the label shown, under the pins") {
  Tagger tagger(two_label_model());
  const Tagging best = tagger.tag(sentence_of("x y"), {.confidence = true});
  CHECK(best.token_confidences[0] == Approx(40.0 / 94));
  CHECK(best.score == Approx(std::log(36)));
  const Tagging pinned =
      tagger.tag(sentence_of("x y"), {.scoring = {.pins = {{0, 0}}}, .confidence = true});
  CHECK(pinned.labels == Path{0, 0});
  CHECK(pinned.token_confidences[1] == Approx(30.0 / 54));
}

TEST_CASE("an explanation's parts are the gap between two paths") {
  Tagger tagger(two_label_model());
  const Explanation why = explain(tagger, sentence_of("x y"), 0);
  CHECK(why.path == Path{1, 1});
  CHECK(why.rival == Path{0, 0});
  REQUIRE(why.reasons.size() == 2);
  CHECK(why.reasons[0].gap() == Approx(std::log(9.0 / 5)));
  CHECK(why.reasons[1].gap() == Approx(std::log(4.0 / 6)));
}

TEST_CASE("the parts sum to the gap for every kind of model") {
  const std::string with_edges = "U:%x[0,0]\nUp:%x[-1,0]\nB:%x[0,0|shape]\nB";
  for (const TrainOptions& options :
       {options_of("model=hmm"), options_of("model=local"), with_template(with_edges),
        with_template(with_edges, "model=memm"), options_of("model=perceptron")}) {
    Tagger tagger(trained(travel_corpus(30), options));
    const Sentence sentence = sentence_of("Dr Zu Vel went to Kora");
    for (int token = 0; token < 6; ++token) {
      const Explanation why = explain(tagger, sentence, token);
      double sum = 0;
      for (const Explanation::Reason& reason : why.reasons) sum += reason.gap();
      CHECK(why.rival[token] != why.path[token]);
      CHECK(sum == Approx(why.score - why.rival_score).epsilon(1e-4));
    }
  }
}

TEST_CASE("each token's rival is the best path that gives it another label") {
  const std::string with_edges = "U:%x[0,0]\nUp:%x[-1,0]\nB:%x[0,0|shape]\nB";
  const Sentence sentence = sentence_of("Dr Zu Vel went to Kora and Ana Lee went to New Kora");
  const std::vector<int> tokens{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  for (const TrainOptions& options : {options_of("model=hmm"), with_template(with_edges),
                                      with_template(with_edges, "model=memm")}) {
    const auto model = trained(travel_corpus(30), options);
    Tagger tagger(model);
    Tagger checker(model);
    const Pin pin{7, model->labels.find("O")};
    int next = 0;
    explain_each(tagger, sentence, tokens, {}, {.pins = {pin}}, [&](const Explanation& why) {
      CHECK(why.token == next++);
      double best = minus_infinity;
      for (int label = 0; label < model->labels.size(); ++label) {
        Lattice lattice = checker.score(sentence);
        lattice.pin(why.token, label);
        if (why.token != pin.token) lattice.pin(pin.token, pin.label);
        try {
          Path path;
          Viterbi().decode(lattice, path);
          if (label != why.path[why.token]) best = std::max(best, lattice.score(path));
        } catch (const NoPath&) {
          continue;
        }
      }
      CHECK(why.rival_score == Approx(best));
      CHECK(checker.lattice().score(why.rival) == Approx(best));
      double sum = 0;
      for (const Explanation::Reason& reason : why.reasons) sum += reason.gap();
      CHECK(sum == Approx(why.score - best).epsilon(1e-4));
    });
    CHECK(next == 13);
  }
}

TEST_CASE("explaining every token reads the sentence no more often when it is longer") {
  struct Counter final : Encoder {
    struct Idle final : Workspace {
      void encode(const Sentence& /*sentence*/, Lattice& /*lattice*/) override { ++*reads; }
      int* reads = nullptr;
    };
    std::string_view kind() const override { return "counter"; }
    std::unique_ptr<Workspace> make_workspace() const override {
      auto workspace = std::make_unique<Idle>();
      workspace->reads = &reads;
      return workspace;
    }
    void inspect(std::size_t /*top_count*/, Inspection& /*result*/) const override {}
    Settings save(ArchiveWriter& /*archive*/) const override { return {}; }
    std::shared_ptr<const Encoder> compressed(const Pruning& /*pruning*/) const override {
      return {};
    }
    mutable int reads = 0;
  };
  const auto reads_for = [](int length) {
    const auto counter = std::make_shared<Counter>();
    Model model = *two_label_model();
    model.encoders.push_back(counter);
    Tagger tagger(std::make_shared<Model>(model));
    Sentence sentence = sentence_of("x");
    std::vector<int> tokens{0};
    for (int token = 1; token < length; ++token) {
      sentence.words().push_back("x");
      tokens.push_back(token);
    }
    explain_each(tagger, sentence, tokens, {}, {}, [](const Explanation& /*why*/) {});
    return counter->reads;
  };
  CHECK(reads_for(2000) == reads_for(100));
}

TEST_CASE("every decoder keeps to the scheme, unless constraints are off") {
  const auto stray = chain_model(Scheme::iob2, "O B-PER I-PER B-LOC I-LOC", {{5, 0, 3}, {0, 2, 9}});
  const auto mixed = chain_model(Scheme::iob2, "O B-PER I-PER B-LOC I-LOC", {{5, 1, 3}, {1, 4, 9}});
  for (const char* name : tagger_decoders) {
    CHECK(labels_for(stray, "a b", {.decoder = {name}}) == "O O");
    CHECK(labels_for(mixed, "a b", {.decoder = {name}}) == "B-PER O");
    CHECK(labels_for(stray, "a b", {.decoder = {name}, .scoring = {.constraints = false}}) ==
          "O I-PER");
    CHECK(labels_for(mixed, "a b", {.decoder = {name}, .scoring = {.constraints = false}}) ==
          "B-PER I-LOC");
  }
}

TEST_CASE("no decoder dead-ends before a pin, and impossible pins are named") {
  const auto model = chain_model(Scheme::iob2, "O B-PER I-PER", {{3, 0, 9}, {0, 0, 9}});
  for (const char* name : tagger_decoders) {
    CHECK(labels_for(model, "a b c d", {.decoder = {name}, .scoring = {.pins = {{3, 2}}}}) ==
          "O O B-PER I-PER");
  }
  check_says(error_from([&] { labels_for(model, "a b", {.scoring = {.pins = {{0, 0}, {1, 2}}}}); }),
             {"O on token 0", "I-PER on token 1"});
  check_says(error_from([&] { labels_for(model, "a", {.scoring = {.pins = {{1, 0}}}}); }),
             {"token 1"});
  check_says(error_from([&] { labels_for(model, "a", {.decoder = {"psychic"}}); }),
             {"psychic", "viterbi"});
}

TEST_CASE("a span's confidence is the probability of all paths that have just that span") {
  Random random(1);
  for (const auto& [scheme, names] :
       {std::pair(Scheme::iob2, "O B-X I-X B-Y"), std::pair(Scheme::io, "O I-X I-Y O2"),
        std::pair(Scheme::iobes, "S-X B-X I-X E-X")}) {
    for (int trial = 0; trial < 20; ++trial) {
      std::vector<std::tuple<int, int, double>> scores;
      scores.reserve(24);
      for (int cell = 0; cell < 24; ++cell) {
        scores.emplace_back(cell / 4, cell % 4, 2 * random.uniform());
      }
      Tagger tagger(chain_model(scheme, names, scores));
      const Tagging result = tagger.tag(sentence_of("a b c d"), {.confidence = true});
      const auto paths = list_paths(tagger.lattice());
      for (std::size_t index = 0; index < result.spans.size(); ++index) {
        CHECK(result.span_confidences[index] ==
              Approx(probability_that(paths, [&](const Path& path) {
                std::vector<Span> spans;
                tagger.model().labels.find_spans(path, SpanMode::lenient, spans);
                return std::ranges::count(spans, result.spans[index]) > 0;
              })));
      }
    }
  }
}

TEST_CASE("no tokens, one token and one label") {
  const auto model = trained(slash_corpus("a/X b/X"));
  for (const char* name : tagger_decoders) {
    CHECK(labels_for(model, "", {.decoder = {name}, .confidence = true}).empty());
    CHECK(labels_for(model, "z", {.decoder = {name}}) == "X");
  }
}

TEST_CASE("a sentence's result does not depend on what was tagged before it") {
  const auto model = trained(travel_corpus(30));
  const Sentence sentence = sentence_of("Ms Zu flew to Lino");
  const Tagging alone = Tagger(model).tag(sentence, {.confidence = true});
  Tagger tagger(model);
  tagger.tag(sentence_of(replace_all(std::string(300, 'x'), "x", "Zu to ")), {.confidence = true});
  const Tagging after = tagger.tag(sentence, {.confidence = true});
  CHECK(after.labels == alone.labels);
  CHECK(after.score == alone.score);
  CHECK(after.span_confidences == alone.span_confidences);
}

TEST_CASE("margins give no confidence, and only an HMM gives a likelihood") {
  Tagger tagger(trained(travel_corpus(5), options_of("model=ssvm")));
  CHECK(tagger.tag(sentence_of("Dr Zu"), {.confidence = true}).token_confidences.empty());
  CHECK_THROWS_AS(tagger.log_likelihood(sentence_of("Dr Zu")), Error);
}

TEST_CASE("inspection finds the telling features") {
  const auto model = trained(travel_corpus(60), with_template("Ubefore:%x[-1,0]\nB"));
  const Inspection inspection = inspect(*model, 2);
  const auto& top = inspection.top_features[model->labels.find("B-LOC")];
  REQUIRE(top.size() == 2);
  CHECK(std::set{top[0].name, top[1].name} == std::set<std::string>{"Ubefore:from", "Ubefore:to"});
  CHECK(inspection.transitions.size() == model->labels.size() + 2);
}
