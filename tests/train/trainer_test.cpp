#include <doctest/doctest.h>
#include <trellis/base/format.hpp>
#include <trellis/corpus/transforms/split.hpp>
#include <trellis/encoders/sparse/sparse_encoder.hpp>
#include <trellis/model/inspection.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/train/cross_validation.hpp>

#include <support/public_corpora.hpp>
#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;
using doctest::Approx;

namespace {

std::string finished_bytes(Trainer& trainer) {
  while (trainer.step()) {
  }
  return save_model(trainer.model());
}

double squared_norm(const Model& model) {
  const Floats& features = model.trained().find<SparseEncoder>()->nodes().weights.values;
  const Floats& transitions = model.trained().find<TransitionEncoder>()->table().weights.values;
  return simd::dot(features.data(), features.data(), features.size()) +
         simd::dot(transitions.data(), transitions.data(), transitions.size());
}

std::string training_error(const std::string& rows, const TrainOptions& options) {
  return error_from([&] { train(corpus_from(rows), options); });
}

}  // namespace

TEST_CASE("every model and optimizer learns a pattern, and runs under every decoder") {
  for (const char* settings :
       {"", "model=hmm", "model=local", "model=memm", "model=perceptron", "model=ssvm",
        "model=search", "optimizer=lbfgs", "optimizer=adam", "optimizer=sgd",
        "model=memm optimizer=lbfgs", "dropout=0.2", "optimizer=lbfgs l1=0.1", "l1=0.05 l2=0.05",
        "model=ssvm l2=0.1 optimizer=adam"}) {
    CAPTURE(settings);
    const auto model = trained(travel_corpus(80), options_of(settings));
    const bool sees_neighbours = model->kind != "hmm";
    for (const char* decoder : {"viterbi", "greedy", "beam", "posterior"}) {
      const std::string labels =
          labels_for(model, "Dr Kora Vel went to Lino .", {.decoder = {decoder}});
      CHECK((sees_neighbours ? labels : replace_all(labels, "LOC", "PER")) ==
            (sees_neighbours ? "O B-PER I-PER O O B-LOC O" : "O B-PER I-PER O O B-PER O"));
    }
  }
}

TEST_CASE("the same seed gives the same bytes on any number of threads") {
  for (const std::string settings :
       {"epochs=2", "epochs=2 optimizer=adam batch=16", "epochs=5 optimizer=lbfgs",
        "epochs=3 model=search", "epochs=2 model=ssvm l1=0.1 dropout=0.1 batch=8",
        "epochs=2 model=hmm states=3"}) {
    CAPTURE(settings);
    const auto bytes = [&](const char* more) {
      return save_model(train(travel_corpus(40), options_of(settings + more)));
    };
    CHECK(bytes(" threads=1") == bytes(" threads=3"));
  }
  const auto norm = [](const char* settings) {
    return squared_norm(train(travel_corpus(40), options_of(settings)));
  };
  CHECK(norm("seed=1") != norm("seed=2"));
}

TEST_CASE("resuming from a checkpoint gives the weights of an unbroken run") {
  for (const std::string settings :
       {"", "model=perceptron", "model=search l1=0.1 l2=0.1", "optimizer=adam dropout=0.1"}) {
    for (const int held_out : {0, 10}) {
      CAPTURE(settings);
      const auto trainer = [&](const char* epochs) {
        return Trainer(travel_corpus(70), held_out > 0 ? travel_corpus(held_out, 2) : Corpus(),
                       options_of(settings + epochs));
      };
      Trainer unbroken = trainer(" epochs=5");
      const std::string expected = finished_bytes(unbroken);

      Trainer first = trainer(" epochs=3");
      first.step();
      const std::string within_a_pass = first.checkpoint();
      finished_bytes(first);
      for (const std::string& checkpoint : {within_a_pass, first.checkpoint()}) {
        Trainer second = trainer(" epochs=5");
        second.resume(checkpoint, "c");
        CHECK(finished_bytes(second) == expected);
      }
      Trainer other = trainer(" seed=7");
      check_says(error_from([&] { other.resume(within_a_pass, "c"); }), {"c: ", "other options"});
    }
  }
}

TEST_CASE("a large corpus gets longer steps, but not in going on from an older checkpoint") {
  const Corpus corpus = travel_corpus(16'000);
  REQUIRE(corpus.token_count() > 100'000);
  const auto settings_of = [](Trainer& trainer) {
    return std::string(trainer.model().card.get("training"));
  };
  Trainer fresh(corpus, {}, options_of("model=crf"));
  check_says(settings_of(fresh), {"--rate 0.3 "});
  TrainOptions options = options_of("model=crf");
  upgrade_for_checkpoint(fresh.checkpoint(), options);
  CHECK_FALSE(options.encoders.get<SparseSetup>().is_unhurried);

  ArchiveWriter older;
  older.put_bytes("inputs", "");
  upgrade_for_checkpoint(older.finish("trellis-checkpoint", ""), options);
  Trainer resumed(corpus, {}, options);
  check_says(settings_of(resumed), {"--rate 0.2 "});
  options = {};
  upgrade_for_checkpoint(resumed.checkpoint(), options);
  CHECK(options.encoders.get<SparseSetup>().is_unhurried);
}

TEST_CASE("early stopping keeps the best pass") {
  // The rare word "b" is learnt late, and the held-out data disagrees about it.
  const std::string text = replace_all(std::string(50, '*'), "*", "a/X\n") + "b/Y";
  Trainer trainer(slash_corpus(text), slash_corpus("b/X"),
                  options_of("features=word patience=2 epochs=500"));
  finished_bytes(trainer);
  const auto& passes = trainer.passes();
  REQUIRE(passes.size() > 2);
  CHECK(passes.end()[-3].score == 1);
  CHECK(passes.end()[-2].score == 0);
  CHECK(labels_for(std::make_shared<Model>(trainer.model()), "b") == "X");
}

TEST_CASE("online and batch optimizers agree on the penalised minimum") {
  const auto norm = [](const std::string& settings) {
    return squared_norm(train(travel_corpus(40), options_of("features=word " + settings)));
  };
  CHECK(norm("l2=2 epochs=200") == Approx(norm("l2=2 optimizer=lbfgs")).epsilon(0.05));
  CHECK(norm("l1=1 l2=1 epochs=200") == Approx(norm("l1=1 l2=1 optimizer=lbfgs")).epsilon(0.05));
}

TEST_CASE("a schedule changes the steps of every online optimizer") {
  for (const std::string optimizer : {"optimizer=adagrad", "optimizer=adam", "optimizer=sgd"}) {
    CHECK(squared_norm(train(travel_corpus(20), options_of(optimizer + " schedule=linear"))) !=
          squared_norm(train(travel_corpus(20), options_of(optimizer))));
  }
}

TEST_CASE("L1 makes most features vanish") {
  const auto features = [](const char* settings) {
    return inspect(train(travel_corpus(40), options_of(settings)), 0).feature_count;
  };
  CHECK(features("optimizer=lbfgs l1=1") < features("optimizer=lbfgs") / 4);
  CHECK(features("l1=1") < features("") / 4);
}

TEST_CASE("L-BFGS reaches CRFsuite's minimum on 500 chunked sentences" *
          needs_corpus("conll2000/train.txt")) {
  Corpus corpus = corpus_from(public_corpus());
  take_sentences(corpus, 500, corpus.sentences.size());
  std::ostringstream window;
  window << std::ifstream("models/recipes/word-pos-window.txt").rdbuf();
  Trainer trainer(corpus, {},
                  with_template(window.str(), "optimizer=lbfgs l2=1 no-constraints threads=1"));
  finished_bytes(trainer);
  CHECK(trainer.passes().back().loss == Approx(1376.141).epsilon(1e-4));
  CHECK(std::sqrt(squared_norm(trainer.model())) == Approx(29.474).epsilon(1e-3));
}

TEST_CASE("a MEMM cannot use the second word to revise its choice, and a CRF can") {
  std::string text;
  for (int copy = 0; copy < 40; ++copy) {
    text += copy < 30 ? "Thomas/B-PER Jefferson/I-PER\n" : "Thomas/B-LOC Hall/I-LOC\n";
  }
  const auto chance_of_place = [&](const std::string& settings, const char* words) {
    Tagger tagger(trained(slash_corpus(text), options_of("features=word " + settings)));
    tagger.score(sentence_of(words));
    return tagger.marginals().at(0)[tagger.model().labels.find("B-LOC")];
  };
  CHECK(chance_of_place("model=memm optimizer=lbfgs", "Thomas Hall") == Approx(0.25).epsilon(0.01));
  CHECK(chance_of_place("model=memm", "Thomas Hall") ==
        Approx(chance_of_place("model=memm", "Thomas Jefferson")));
  CHECK(chance_of_place("model=memm", "Thomas Hall") < 0.5);
  CHECK(chance_of_place("model=crf optimizer=lbfgs", "Thomas Hall") > 0.9);
  CHECK(chance_of_place("model=crf", "Thomas Hall") > 0.9);
}

TEST_CASE("edge features learn what node features and transitions cannot, in every chain model") {
  // "same" repeats the label before, and "flip" changes it.
  const std::string text = "a/A same/A\nb/B same/B\na/A flip/B\nb/B flip/A\n";
  for (const char* model :
       {"model=crf", "model=memm", "model=perceptron", "model=ssvm", "model=search"}) {
    CHECK(labels_for(trained(slash_corpus(text), with_template("U:%x[0,0]\nB01:%x[0,0]", model)),
                     "b flip same flip") == "B A A B");
  }
}

TEST_CASE("edge features past the memory limit are refused with their line and their size") {
  std::string rows;
  for (int word = 0; word < 100'000; ++word) {
    rows += fmt::format("w{} L{}{}", 7 * word, word % 50, word % 20 == 19 ? "\n\n" : "\n");
  }
  check_says(training_error(rows, with_template("B02:%x[0,0|shape]\nB01:%x[0,0]")),
             {"t.txt:2:", "1068 MB", "--min-count"});
}

TEST_CASE("a cut-off counts occurrences, whatever their values") {
  const auto model = trained(corpus_from("a -0.5 X\nb -0.5 X\nc 0 Y\n"),
                             with_template("U:%x[0,0]\nUv:%value[0,1]", "min-count=2"));
  CHECK(model->trained().find<SparseEncoder>()->nodes().names == StringList{"Uv:column1"});
}

TEST_CASE("values in the thousands are learnt as well as small ones") {
  Random random(1);
  Corpus corpus;
  const auto item = [](float count) {
    Sentence sentence{.columns = {{""}}};
    sentence.attributes.add("bias", 1);
    sentence.attributes.add("count", count);
    sentence.attributes.end_token();
    return sentence;
  };
  for (int index = 0; index < 400; ++index) {
    const auto count = static_cast<float>(random.below(10'000));
    corpus.sentences.push_back(item(count));
    corpus.sentences.back().labels = {count > 5000 ? "many" : "few"};
  }
  Tagger tagger(trained(corpus));
  CHECK(spelled(tagger.model(), tagger.tag(item(3500)).labels) == "few");
  CHECK(spelled(tagger.model(), tagger.tag(item(6500)).labels) == "many");
  check_says(error_from([&] { tagger.tag(sentence_of("word")); }),
             {"features that come with each token"});
}

TEST_CASE("partial labels teach what is known, and no more") {
  const auto model = trained(slash_corpus("a/X b/? c/Y|Z\nb/Y d/?\nc/X|Z\nd/X"),
                             options_of("partial features=word"));
  CHECK(model->labels.size() == 3);
  CHECK(labels_for(model, "a b c") == "X Y Z");
  check_says(training_error("a B-X\nb I-X\n\nc O\nd I-X\ne ?\n", options_of("partial")),
             {"f:4:", "no legal"});
}

TEST_CASE("a stray I- in gold is repaired, counted and reported") {
  NoticeLog log;
  Trainer trainer(slash_corpus("a/B-PER b/I-PER\nc/O a/B-PER\nc/O d/I-PER"), {}, {}, log.notice());
  finished_bytes(trainer);
  CHECK(std::isfinite(trainer.passes().back().loss));
  check_says(log.text, {"f:3", "repaired: 1"});
  CHECK(labels_for(std::make_shared<Model>(trainer.model()), "c d") == "O B-PER");
}

TEST_CASE("templates and options that make no sense are refused") {
  const std::string rows = "a DT X\nb NN Y\n";
  check_says(training_error(rows, with_template("U:%x[0,0]\nU:%x[0,5]")),
             {"t.txt:2:", "columns 0 to 1"});
  check_says(training_error(rows, with_template("U:%x[-1,2]")), {"t.txt:1:", "label column"});
  check_says(training_error(rows, with_template("B:%x[0,0]", "model=local")),
             {"t.txt:1:", "local"});
  check_says(training_error(rows, options_of("features=none")), {"no features"});
  check_says(training_error(rows, options_of("model=hmm features=word")), {"HMM"});
  check_says(training_error(rows, options_of("model=perceptron optimizer=lbfgs")), {"smooth"});
  check_says(training_error(rows, options_of("balanced")), {"local"});
  check_says(error_from([] { options_of("l2=-1"); }), {"--l2", "-1"});
  check_says(error_from([] { train({}); }), {"no sentences"});
}

TEST_CASE("cross-validation scores each sentence once, with a model that never saw it") {
  const auto scores = cross_validate(slash_corpus("a/X\na/X\na/X\na/X\nb/Y"), {}, 3);
  REQUIRE(scores.size() == 3);
  CHECK(scores[0].sentences + scores[1].sentences + scores[2].sentences == 5);
  CHECK(scores[0].score == 1);
  CHECK(scores[2].score == 0.5);
}
