#include <doctest/doctest.h>
#include <trellis/encoders/pretrained/word_states.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/train/distillation/base_student.hpp>
#include <trellis/train/distillation/soft_labels.hpp>
#include <trellis/train/label_sharing.hpp>
#include <trellis/train/objectives/objective.hpp>

#include <support/lattices.hpp>
#include <support/recurrent.hpp>
#include <support/tiny_bert.hpp>
#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

// Each step of each path, with the probability of its path.
Gold listed_soft_labels(const Lattice& teacher) {
  Gold gold{.labels = Path(teacher.tokens()), .weight = 2};
  for (const ListedPath& path : list_paths(teacher)) {
    for (int token = 0; token < teacher.tokens(); ++token) {
      gold.soft.push_back({token, static_cast<std::int16_t>(path.labels[std::max(0, token - 1)]),
                           static_cast<std::int16_t>(path.labels[token]),
                           static_cast<float>(path.probability)});
    }
  }
  return gold;
}

double soft_loss(Lattice scores, const Gold& gold, Lattice& gradient, float margin = 0) {
  gradient.reset_as_gradient_of(scores);
  return soft_label_objective({.margin = margin})->evaluate(scores, gold, {}, gradient);
}

Lattice dense_lattice(Random& random) {
  Lattice lattice;
  lattice.reset(4, 3);
  for (float* row :
       {lattice.start(), lattice.stop(), lattice.node(0), lattice.node(1), lattice.node(2),
        lattice.node(3), &lattice.pair(1, 0, 0), &lattice.pair(1, 1, 0), &lattice.pair(1, 2, 0)}) {
    for (int label = 0; label < 3; ++label) row[label] = static_cast<float>(2 * random.uniform());
  }
  return lattice;
}

}  // namespace

TEST_CASE(
    "the loss on soft labels is the cross-entropy over all paths, and its gradient is right") {
  Random random(11);
  for (int trial = 0; trial < 10; ++trial) {
    const Lattice teacher = dense_lattice(random);
    Lattice student = dense_lattice(random);
    const Gold gold = listed_soft_labels(teacher);
    const auto theirs = list_paths(student);
    double cross_entropy = 0;
    for (const ListedPath& path : list_paths(teacher)) {
      const auto same = std::ranges::find(theirs, path.labels, &ListedPath::labels);
      cross_entropy -= path.probability * std::log(same->probability);
    }
    Lattice gradient;
    Lattice unused;
    CHECK(soft_loss(student, gold, gradient) == doctest::Approx(2 * cross_entropy).epsilon(1e-4));

    soft_loss(student, gold, gradient, 1.5F);
    const auto parts_of = [](Lattice& lattice) {
      return std::array{lattice.start() + 1, lattice.stop() + 2, lattice.node(2),
                        &lattice.pair(1, 2, 1)};
    };
    for (std::size_t part = 0; part < 4; ++part) {
      constexpr float step = 0.01F;
      float& score = *parts_of(student)[part];
      score += step;
      const double above = soft_loss(student, gold, unused, 1.5F);
      score -= 2 * step;
      const double below = soft_loss(student, gold, unused, 1.5F);
      score += step;
      CHECK(*parts_of(gradient)[part] ==
            doctest::Approx((above - below) / (2 * step)).epsilon(2e-3));
    }
  }
}

TEST_CASE("a teacher's steps are its marginals, and a dropped type's go to O") {
  const auto teacher = trained(travel_corpus(6), options_of("epochs=1 margin=0"));
  Corpus text;
  text.sentences = {sentence_of("Ms Xa Vel went to Yo")};
  Tagger tagger(teacher);
  const auto paths = list_paths(tagger.score(text.sentences[0]));
  for (const bool drops_places : {false, true}) {
    TeachingOptions options;
    if (drops_places) options.dropped_types = {"LOC"};
    const SoftLabels soft = teach(teacher, text, options);
    std::map<std::pair<int, std::string>, double> differences;
    for (const SoftStep& step : soft.sentences[0]) {
      differences[{step.token, soft.labels.name(step.label)}] += step.probability;
    }
    for (const ListedPath& path : paths) {
      for (int token = 0; token < 6; ++token) {
        const std::string name(teacher->labels.name(path.labels[token]));
        differences[{token, drops_places && name.ends_with("LOC") ? "O" : name}] -=
            path.probability;
      }
    }
    for (const auto& [part, difference] : differences) CHECK(std::abs(difference) < 0.01);
    CHECK(soft.sentences[0].size() > 12);
    const std::string best(teacher->labels.name(paths[0].labels[1]));
    CHECK(text.sentences[0].labels[1] == (drops_places && best.ends_with("LOC") ? "O" : best));
  }
}

TEST_CASE("a student of soft labels takes on its teacher's doubt") {
  const auto teacher = trained(slash_corpus("a/X\na/X\na/X\na/Y\n"),
                               options_of("optimizer=lbfgs l2=0.0001 calibration=false"));
  Corpus text;
  text.sentences.assign(4, sentence_of("a"));
  TrainOptions options = options_of("optimizer=lbfgs l2=0.0001 calibration=false");
  options.soft_labels = std::make_shared<SoftLabels>(teach(teacher, text));
  const Tagging tagging =
      Tagger(trained(text, options)).tag(sentence_of("a"), {.confidence = true});
  CHECK(tagging.token_confidences[0] == doctest::Approx(0.75).epsilon(0.01));
}

TEST_CASE("a base's student comes near its teacher's states, and is a base and not a tagger") {
  BaseStudent student(corpus_of_names(), {tiny_bert(tiny_transformer(0)), "bert"},
                      tiny_recurrent({{"epochs", "150"}, {"rate", "0.03"}, {"word-dropout", "0"}}));
  while (student.step()) {
  }
  CHECK(student.errors().front() > 0.8);
  CHECK(student.errors().back() < 0.1);

  const auto base = load_model(save_model(student.model()), "base");
  CHECK(error_from([&] { Tagger{base}; }).starts_with("this model has no labels"));
  TrainOptions options = options_of("features=none");
  options.base.emplace(base, "base");
  CHECK(options.base->states->base().width() == 10);
  CHECK(labels_for(trained(corpus_of_names(), options), "we met Ana") == "O O B-PER");
}

TEST_CASE("label sharing passes a label's gradient to its type, and a little to its role") {
  LabelSet labels(Scheme::iob2);
  for (const char* name : {"O", "B-PER", "I-PER", "B-LOC", "I-LOC"}) labels.add(name);
  Lattice scores;
  scores.reset(1, 5);
  Lattice gradient;
  gradient.reset_as_gradient_of(scores);
  float* row = gradient.node(0);
  row[0] = 1;
  row[2] = -1;
  LabelSharing(labels).apply(gradient);
  CHECK(row[0] == 1);
  CHECK(row[2] < row[1]);
  CHECK(row[1] < row[4]);
  CHECK(row[4] < 0);
  CHECK(row[3] == 0);
}
