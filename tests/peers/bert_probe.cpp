// bert_probe MODEL [--pieces-only] < SENTENCES
// For each line of words between tabs, prints what the CLI does not show: the numbers of its pieces
// and each word's raw scores, as a line of JSON.
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/model/tagger.hpp>

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

namespace {

void probe(const char* path, bool pieces_only) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  const auto model = trellis::load_model(bytes.view(), path);
  std::optional<trellis::Tagger> tagger;
  if (!pieces_only) tagger.emplace(model);

  trellis::Subwords::Scratch scratch;
  for (std::string line; std::getline(std::cin, line);) {
    trellis::Sentence sentence;
    std::vector<std::uint32_t> pieces;
    std::istringstream words(line);
    for (std::string word; std::getline(words, word, '\t');) {
      sentence.words().push_back(word);
      model->trained().find<trellis::BertEncoder>()->vocabulary().append(word, pieces, scratch);
    }
    std::vector<float> scores;
    if (tagger) {
      const trellis::Lattice& lattice = tagger->score(sentence, {.constraints = false});
      for (int token = 0; token < lattice.tokens(); ++token) {
        scores.insert(scores.end(), lattice.node(token), lattice.node(token) + lattice.labels());
      }
    }
    std::cout << nlohmann::json{{"pieces", pieces}, {"scores", scores}} << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw trellis::Error("name a model");
    probe(argv[1], argc > 2);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
