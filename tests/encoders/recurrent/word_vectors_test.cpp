#include <trellis/base/random.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>
#include <trellis/encoders/recurrent/word_vectors.hpp>

#include <doctest/doctest.h>

#include <cmath>

#include "support/recurrent.hpp"

namespace trellis::testing {
namespace {

TEST_CASE("GloVe's and word2vec's text read alike, however they are saved") {
  for (const char* text : {"the 0.5 -1\n42 2e-1 3\n", "2 2\nthe 0.5 -1 \n42 0.2 3 \n",
                           "\xEF\xBB\xBFthe\t0.5\t-1\r\n\r\n. . . 7 7\r\n42\t0.2\t3"}) {
    const WordVectors vectors = WordVectors::parse(text, "v.txt");
    CHECK(vectors.words == StringList{"the", "42"});
    CHECK(vectors.values == std::vector<float>{0.5F, -1, 0.2F, 3});
  }
}

TEST_CASE("bad vectors are refused with their line") {
  const auto refuses = [](std::string_view text, const char* message) {
    CHECK_THROWS_WITH(WordVectors::parse(text, "v.txt"), doctest::Contains(message));
  };
  refuses("a 1 2\nb 1\n", "v.txt:2: this word has 1 numbers");
  refuses("a 1 2\nb 1 2 3\n", "v.txt:2: this word has 3 numbers");
  refuses("a 1 2\nb 1 nan\n", "v.txt:2:");
  refuses("a 0,5 2\n", "is not a number");
  refuses("a,1,2\n", "v.txt:1: expected a word");
  refuses("5 300\n", "no vectors");
  refuses(std::string_view("1 1\na \0\0\0\0", 10), "binary");
}

TEST_CASE("a word that only the vectors have keeps the direction of its first vector") {
  TrainOptions options = tiny_recurrent();
  options.encoders.get<RecurrentSetup>().word_size.reset();
  options.encoders.get<RecurrentSetup>().vectors = {"v.txt", "Paris 3 -6\nparis 1 1\nana 1 0\n"};
  const Model model = train(corpus_of_names(), options);
  const Embedding& words = model.trained().find<RecurrentEncoder>()->embeddings()[0];
  Embedding::Forms forms;
  std::vector<std::uint32_t> rows;
  words.look_up({.columns = {{"PARIS"}}}, 0, forms, rows);
  REQUIRE(rows[0] != Embedding::unknown);
  CHECK(words.table.at(rows[0], 1) == doctest::Approx(-2 * words.table.at(rows[0], 0)));
}

TEST_CASE("principal components find the plane that the rows lie in") {
  constexpr std::size_t count = 400;
  Block table("table", {count, 12});
  Random random(1);
  for (std::size_t row = 0; row < count; ++row) {
    const auto angle = static_cast<float>(row) * 6.2831853F / count;
    for (std::size_t column = 0; column < 12; ++column) {
      table.row(row)[column] = (column % 2 == 0 ? std::sin(angle) : std::cos(angle)) +
                               0.01F * static_cast<float>(random.uniform());
    }
  }
  // A circle with a variance of 1 along each axis has a squared radius of 2.
  const Block plane = principal_components(table, 2);
  for (std::size_t row = 0; row < count; ++row) {
    CHECK(simd::dot(plane.row(row), plane.row(row), plane.width()) ==
          doctest::Approx(2).epsilon(0.02));
  }
}

}  // namespace
}  // namespace trellis::testing
