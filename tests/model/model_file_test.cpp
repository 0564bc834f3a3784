#include <doctest/doctest.h>
#include <trellis/model/compression.hpp>
#include <trellis/model/inspection.hpp>
#include <trellis/model/model_file.hpp>

#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

TrainOptions every_kind_of_feature() {
  TrainOptions options =
      with_template("U:%x[0,0]\nU1:%x[-1,0|cluster]\nU2:%list[0,names]\nB:%x[0,0|shape]\nB");
  options.encoders.get<SparseSetup>().word_lists = {{"names", {"n", "Kora Vel\nLino"}}};
  options.clusters = {"c", "01 to\n01 from\n10 Dr\n10 Ms"};
  return options;
}

std::string load_error(const std::string& bytes) {
  return error_from([&] { load_model(bytes, "m"); });
}

}  // namespace

TEST_CASE("a saved model loads whole, and saves to the same bytes") {
  const Sentence sentence = sentence_of("Ms Kora Vel went from Zu");
  for (const TrainOptions& options :
       {every_kind_of_feature(), options_of("model=hmm"), options_of("model=hmm no-smoothing"),
        options_of("model=memm"), options_of("model=perceptron")}) {
    Model model = train(travel_corpus(20), options);
    model.card.set("terms", "<free> \"as is\"");
    for (const Model& form : {model, compress(model)}) {
      const std::string bytes = save_model(form);
      const auto loaded = load_model(bytes, "m");
      CHECK(save_model(*loaded) == bytes);
      CHECK(loaded->card.get("terms") == "<free> \"as is\"");
      CHECK(loaded->vocabulary.contains("went"));
      CHECK(Tagger(loaded).tag(sentence).score ==
            Tagger(std::make_shared<Model>(form)).tag(sentence).score);
    }
  }
}

TEST_CASE("a model cut at any length, or with any byte changed, is refused") {
  const std::string bytes =
      save_model(compress(train(slash_corpus("a/X b/Y"), options_of("features=word"))));
  check_says(load_error("hello"), {"m: ", "not a Trellis model"});
  check_says(load_error(bytes + ' '), {"damaged"});
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    std::string changed = bytes;
    changed[index] = static_cast<char>(changed[index] ^ (1 << (index % 8)));
    CHECK(load_error(changed).find("damaged") != std::string::npos);
    CHECK(load_error(bytes.substr(0, index)).find("damaged") != std::string::npos);
  }
}

TEST_CASE("a file with a good checksum is still checked") {
  const std::string bytes = save_model(train(slash_corpus("a/X b/Y")));
  const auto edited = [&](std::string_view old, std::string_view with) {
    std::string changed = replace_all(bytes, old, with);
    seal(changed);
    return load_error(changed);
  };
  check_says(edited(R"(version\":1)", R"(version\":9)"), {"version 9", "upgrade"});
  check_says(edited(R"(\"X\",\"Y\")", R"(\"X\",\"X\")"), {"label twice"});
  check_says(edited(R"(\"X\",\"Y\")", R"(\"X Y Z W\")"), {"does not fit"});
  check_says(edited(R"(kind\":\"features)", R"(kind\":\"futurist)"), {"newer", "futurist"});
}

TEST_CASE("compression keeps the labels, drops the names and meets a size") {
  const auto model = trained(travel_corpus(200));
  const std::size_t unpruned = save_model(compress(*model, 0)).size();
  const auto small = std::make_shared<Model>(compress_to_size(*model, unpruned * 2 / 3));
  CHECK(unpruned < save_model(*model).size() / 2);
  CHECK(save_model(*small).size() <= unpruned * 2 / 3);
  CHECK(inspect(*small, 3).top_features.empty());
  CHECK(labels_for(small, "Dr Zu Vel rode to Bara .") == "O B-PER I-PER O O B-LOC O");
  CHECK_THROWS_AS(compress_to_size(*model, 100), Error);
}
