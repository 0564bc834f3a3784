// What the full module can say of a model, beyond its labels.
#include <trellis/api/tagging.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/model/inspection.hpp>
#include <trellis/model/model_file.hpp>

#include "../inputs.hpp"
#include "analysis.hpp"

namespace trellis::wasm {
namespace {

val load_any_model(const val& bytes) {
  return val(std::make_unique<Tagger>(load_model(read_bytes(bytes), "")));
}

val analyse_sentence(Tagger& tagger, const val& tokens, const val& given) {
  const Model& model = tagger.model();
  const Fields options(given, "the options");
  tagger.score(sentence_of(tokens),
               score_options_of(options, model.labels, {"beam", "nbest", "gold"}));
  return analysis_of(tagger.lattice(), model.labels, model.has_probabilities(), options);
}

val reason_of(const Explanation::Reason& reason) {
  return object_of({{"kind", to_js(score_part_names[reason.part.kind])},
                    {"token", reason.part.token},
                    {"name", reason.part.name},
                    {"value", reason.part.value},
                    {"score", reason.part.score},
                    {"rivalScore", reason.rival_score},
                    {"gap", reason.gap()}});
}

val explain_token(Tagger& tagger, const val& tokens, const val& token, const val& given) {
  const LabelSet& labels = tagger.model().labels;
  ExplainRequest request;
  read_options(Fields(given, "the options"), request);
  Explanation found;
  request.run(tagger, sentence_of(tokens), std::array{read_as<int>(token, "the token")},
              [&found](const Explanation& explanation) { found = explanation; });
  const auto describe_path = [&](const Path& path, double score) {
    const val names = map_to_array(path, [&](int label) { return labels.name(label); });
    return object_of({{"labels", names}, {"score", score}});
  };
  const bool has_rival = !found.rival.empty();
  return object_of(
      {{"token", found.token},
       {"path", describe_path(found.path, found.score)},
       {"rival", has_rival ? describe_path(found.rival, found.rival_score) : val::null()},
       {"reasons", map_to_array(found.reasons, reason_of)}});
}

val transitions_of(const Inspection& inspection, int labels) {
  if (inspection.transitions.empty()) return val::null();
  const auto row = [&](int index) { return plain_array(inspection.transitions[index]); };
  return object_of(
      {{"pairs", array_of(labels, row)}, {"start", row(labels)}, {"stop", row(labels + 1)}});
}

val inspect_model(Tagger& tagger, const val& options) {
  int count = 10;
  OptionSet declared;
  declared.number("top", count, 0, INT32_MAX, "");
  fill_options({options, "the options"}, declared);
  const Inspection inspection = inspect(tagger.model(), count);
  const val top_features = map_to_array(inspection.top_features, [](const auto& features) {
    return map_to_array(features, [](const Inspection::Feature& feature) {
      return object_of({{"name", feature.name}, {"weight", feature.weight}});
    });
  });
  return object_of({{"template", inspection.template_text},
                    {"featureCount", inspection.feature_count},
                    {"quantised", inspection.is_quantized},
                    {"transitions", transitions_of(inspection, tagger.model().labels.size())},
                    {"topFeatures", top_features}});
}

val sentence_likelihood(Tagger& tagger, const val& tokens) {
  return val(tagger.log_likelihood(sentence_of(tokens)));
}

val write_tagged(Tagger& tagger, const val& given_text, const val& given) {
  TagRequest request{.pins_run_on = true};
  ReadOptions reading{.format = Format::text, .needs_labels = false};
  OptionSet declared;
  request.declare(declared);
  declared.some_of(reading, {"tokenizer", "sentences"});
  fill_options({given, "the options"}, declared);
  TagWriter writer(tagger.shared_model(), request);
  const std::string text = read_text(given_text);
  const auto reader = open_reader(bytes_of(text), "the text", reading_for(tagger.model(), reading));
  std::string file;
  const TextSink out = [&file](std::string_view piece) {
    file += piece;
    if (file.size() <= limits::written_bytes) return;
    throw Error(fmt::format("the file would have over {} MiB; write the text in parts",
                            limits::written_bytes / limits::mebibyte));
  };
  Sentence sentence;
  for (std::size_t index = 0; reader->read(sentence); ++index) writer.add(sentence, index, "", out);
  writer.end_file("", out);
  return val(file);
}

}  // namespace

EMSCRIPTEN_BINDINGS(models) {
  expose<load_any_model>("loadModel");
  expose<analyse_sentence>("analyse");
  expose<explain_token>("explain");
  expose<inspect_model>("inspect");
  expose<sentence_likelihood>("logLikelihood");
  expose<write_tagged>("write");
}

}  // namespace trellis::wasm
