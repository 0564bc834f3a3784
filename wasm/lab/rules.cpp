// Tagging under rules. web/api/types/rules.ts has the same shapes.
#include <trellis/model/document_tagger.hpp>

#include <cmath>

#include "../inputs.hpp"
#include "../results.hpp"

namespace trellis::wasm {
namespace {

std::vector<Sentence> document_of(const val& given, TextOptions options) {
  std::vector<Sentence> document;
  if (given.isString()) {
    TextSentences sentences(given, options);
    for (Sentence sentence; sentences.read(sentence);) document.push_back(sentence);
  } else {
    for (const val& tokens : read_as<std::vector<val>>(given, "the document")) {
      document.push_back(sentence_of(tokens));
    }
  }
  return document;
}

val finite_or_null(double number) { return std::isfinite(number) ? val(number) : val::null(); }

val rule_factor_of(const TaggedDocument::Factor& factor) {
  const auto place_of = [](RuleFactor::Place place) {
    return object_of({{"sentence", place.sentence}, {"token", place.token}});
  };
  return object_of({{"rule", factor.where.rule},
                    {"first", place_of(factor.where.first)},
                    {"last", place_of(factor.where.last)},
                    {"wasMet", factor.was_met},
                    {"isMet", factor.is_met}});
}

val tag_with_rules(Tagger& tagger, const val& text, const val& given) {
  const Model& model = tagger.model();
  TagCall asked(model, given, true);
  if (asked.decoding.decoder.empty()) asked.decoding.decoder = "dual";
  const TagOptions options = asked.decoding.resolve(model.labels);
  DocumentTagger documents(tagger, options, asked.decoding.rules);
  if (!documents.has_solver()) throw Error("--decoder must be one that can honour rules");
  const std::vector<Sentence> document = document_of(text, asked.text);
  TextPins text_pins(options.scoring.pins);
  std::vector<std::vector<Pin>> pins(document.size());
  for (std::size_t index = 0; index < document.size(); ++index) {
    text_pins.take(document[index].size(), pins[index]);
  }
  text_pins.finish();

  const TaggedDocument& result = documents.tag(document, "", pins);
  Packer packer(model, options, 0);
  for (std::size_t index = 0; index < document.size(); ++index) {
    packer.add(document[index], result.taggings[index]);
  }
  const auto names_on = [&](const Path& path) {
    return map_to_array(path, [&](int label) { return model.labels.name(label); });
  };
  const auto step_of = [](const GraphSolution::Step& step) {
    return object_of(
        {{"score", finite_or_null(step.score)}, {"bound", finite_or_null(step.bound)}});
  };
  const RuleReport& report = documents.report();
  return object_of({{"arrays", packer.finish()},
                    {"viterbi", map_to_array(result.viterbi, names_on)},
                    {"factors", map_to_array(result.factors, rule_factor_of)},
                    {"trace", map_to_array(result.trace, step_of)},
                    {"score", report.score},
                    {"bound", finite_or_null(report.bound)},
                    {"converged", report.converged == report.problems},
                    {"certified", report.certified == report.problems}});
}

}  // namespace

EMSCRIPTEN_BINDINGS(rules) { expose<tag_with_rules>("tagWithRules"); }

}  // namespace trellis::wasm
