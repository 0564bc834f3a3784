// Loads any bytes as a tagger or a parser, with the checksum put right as a stranger could, and
// then uses it.
#include <trellis/model/compression.hpp>
#include <trellis/model/explanation.hpp>
#include <trellis/model/inspection.hpp>
#include <trellis/model/model_file.hpp>
#include <trellis/parser/parser_file.hpp>
#include <trellis/storage/archive.hpp>

#include <algorithm>
#include <cmath>

#include "fuzzing.hpp"

namespace trellis::fuzzing {
namespace {

void tag_every_way(const std::shared_ptr<const Model>& model, const Sentence& sentence) {
  Tagger tagger(model);
  for (const char* decoder : {"viterbi", "greedy", "beam", "posterior"}) {
    const Tagging tagging = tagger.tag(sentence, {.decoder = {decoder}, .confidence = true});
    require(tagging.labels.size() == sentence.size(), "every token has a label");
    require(!std::isnan(tagging.score), "a score is a number");
    for (const int label : tagging.labels) {
      require(label >= 0 && label < model->labels.size(), "each label is the model's");
    }
  }
  tagger.best(3, true);
  explain(tagger, sentence, 1);
}

void parse_a_sentence(const ParserModel& model) {
  Sentence sentence = rich_sentence();
  sentence.labels = {"PROPN", "VERB", "PROPN", "PROPN", "X"};
  const Tree tree = Parser(model).parse(sentence);
  require(tree.relations.size() == sentence.size(), "every word has a relation");
  require(std::count(tree.heads.begin() + 1, tree.heads.end(), 0) == 1, "a tree has one root");
}

}  // namespace

void fuzz_model(std::string_view bytes) {
  std::string file(bytes);
  if (file.size() >= sizeof(std::uint64_t)) seal(file);
  attempt([&] { parse_a_sentence(*load_parser(file, "parser")); });
  std::shared_ptr<const Model> model;
  if (!attempt([&] { model = load_model(file, "model"); })) return;
  attempt([&] { tag_every_way(model, rich_sentence()); });
  attempt([&] { inspect(*model, 3); });
  attempt([&] { load_model(save_model(compress(*model)), "compressed"); });
}

}  // namespace trellis::fuzzing
