// What training will see, before it starts: a token's features, and the sentences held out.
#include <trellis/corpus/transforms/split.hpp>
#include <trellis/features/listing.hpp>
#include <trellis/features/presets.hpp>

#include "../inputs.hpp"
#include "corpora.hpp"

namespace trellis::wasm {
namespace {

val features_of_tokens(const val& tokens, const val& text) {
  const Sentence sentence = sentence_of(tokens);
  const PresetInputs inputs{.words = sentence.words().bytes() > 0,
                            .attributes = !sentence.attributes.empty()};
  const FeatureSet features(Template::parse(text.isUndefined()
                                                ? preset_text(Preset::standard, inputs)
                                                : read_as<std::string>(text, "the template"),
                                            "template"));
  if (const TemplateLine* line = features.written.line_reading_past(sentence.columns.size())) {
    throw Error({"template", line->number}, "this line reads a column that the sentence lacks");
  }
  return map_to_array(list_features(features, sentence), [](const auto& of_token) {
    return map_to_array(of_token, [](const ListedFeature& feature) {
      return object_of({{"name", feature.name}, {"value", feature.value}});
    });
  });
}

val count_held_out(const val& source, const val& wanted) {
  Corpus corpus = corpus_of(source, {});
  return val(take_last(corpus, read_as<int>(wanted, "the count")).sentences.size());
}

}  // namespace

EMSCRIPTEN_BINDINGS(preparation) {
  expose<features_of_tokens>("listFeatures");
  expose<count_held_out>("countHeldOut");
}

}  // namespace trellis::wasm
