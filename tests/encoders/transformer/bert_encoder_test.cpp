#include <doctest/doctest.h>
#include <trellis/model/compression.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/model/tagger.hpp>

#include <cmath>
#include <support/tiny_bert.hpp>

using namespace trellis;
using namespace trellis::testing;
using doctest::Contains;

namespace {

std::vector<float> bert_scores(const std::shared_ptr<const Model>& model) {
  Tagger tagger(model);
  const Lattice& lattice =
      tagger.score(corpus_with({"Ana met the Zorps in Oslo . a Bo ran in Oslo"}).sentences[0],
                   {.constraints = false});
  std::vector<float> scores;
  for (int token = 0; token < lattice.tokens(); ++token) {
    scores.insert(scores.end(), lattice.node(token), lattice.node(token) + lattice.labels());
  }
  return scores;
}

}  // namespace

TEST_CASE("BERT comes back from its file unchanged, as floats and as int8") {
  for (const auto& model : {tiny_bert(), std::make_shared<Model>(compress(*tiny_bert()))}) {
    const std::string bytes = save_model(*model);
    const auto loaded = load_model(bytes, "bert");
    CHECK(bert_scores(loaded) == bert_scores(model));
    CHECK(save_model(*loaded) == bytes);
    CHECK_THROWS_AS(load_model(bytes, "bert", small_catalog()), NotInCatalog);
  }
}

TEST_CASE("BERT's scores in int8 are near those in floats") {
  const auto exact = bert_scores(tiny_bert());
  const auto rounded = bert_scores(std::make_shared<Model>(compress(*tiny_bert())));
  CHECK(rounded != exact);
  for (std::size_t index = 0; index < exact.size(); ++index) {
    CHECK(std::abs(rounded[index] - exact[index]) < 0.05);
  }
}

TEST_CASE("BERT's file with any size changed is refused, or still tags") {
  const std::string bytes = save_model(*tiny_bert());
  const std::string_view sizes = Safetensors::parse(bytes).tensor("bert.sizes").bytes;
  int refused = 0;
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    for (const int size : {0, 1, 2, 5, 64, 255}) {
      std::string damaged = bytes;
      damaged[sizes.data() - bytes.data() + index] = static_cast<char>(size);
      seal(damaged);
      try {
        CHECK(bert_scores(load_model(damaged, "bert")).size() == 36);
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  CHECK(refused == 37);  // All but 1, 2 or 5 heads, and 1 or 2 layers.
}

TEST_CASE("a small file cannot ask for a large BERT") {
  TransformerShape shape = tiny_transformer(3).shape;
  shape.pieces = 200'000;
  const auto zeros = [](const std::string& name, Block::Shape size) { return Block(name, size); };
  const std::string bytes = save_model(*tiny_bert(Transformer(shape, zeros)));
  CHECK_THROWS_WITH(load_model(bytes, "bert"), Contains("more weights than it holds"));
}

TEST_CASE("weights that make BERT's scores overflow give an error, not labels") {
  Transformer network = tiny_transformer(3);
  for (Block* block : network.blocks()) block->scale(1e11F);
  const auto model = tiny_bert(network);
  CHECK_THROWS_WITH(bert_scores(model), Contains("overflow"));
  CHECK_THROWS_WITH(bert_scores(std::make_shared<Model>(compress(*model))), Contains("overflow"));
}
