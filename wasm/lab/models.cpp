// What the full module can say of a model, beyond its labels.
#include <trellis/api/tagging.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/formats/input.hpp>
#include <trellis/lattice/label_selection.hpp>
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
  const Lattice& lattice = tagger.lattice();
  if (!model.patterns)
    return analysis_of(lattice, model.labels, model.has_probabilities(), options);
  // Of the patterns' labels, only those in this sentence get a row.
  std::vector<int> shown;
  LabelSet labels(model.labels.scheme());
  for (int label = 0; label < lattice.labels(); ++label) {
    bool is_shown = label < model.learnt_labels().size();
    for (int token = 0; token < lattice.tokens() && !is_shown; ++token) {
      is_shown = lattice.node(token)[label] > minus_infinity;
    }
    if (!is_shown) continue;
    shown.push_back(label);
    labels.add(model.labels.name(label));
  }
  return analysis_of(select_labels(lattice, shown), labels, model.has_probabilities(), options);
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

val explain_token(Tagger& own, const val& tokens, const val& token, const val& given) {
  ExplainRequest request;
  read_options(Fields(given, "the options"), request);
  std::optional<Tagger> with_more;
  if (!request.patterns.sources.empty())
    with_more.emplace(request.patterns.add_to(own.shared_model()));
  Tagger& tagger = with_more ? *with_more : own;
  const LabelSet& labels = tagger.model().labels;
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
       {"pattern", found.pattern.empty() ? val::undefined() : val(found.pattern)},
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
  return object_of(
      {{"template", inspection.template_text},
       {"featureCount", inspection.feature_count},
       {"quantised", inspection.is_quantized},
       {"transitions", transitions_of(inspection, tagger.model().learnt_labels().size())},
       {"topFeatures", top_features}});
}

val sentence_likelihood(Tagger& tagger, const val& tokens) {
  return val(tagger.log_likelihood(sentence_of(tokens)));
}

val write_tagged(Tagger& tagger, const val& given_text, const val& given) {
  TagRequest request{.pins_run_on = true};
  ReadOptions reading;
  OptionSet declared;
  request.declare(declared);
  declared.some_of(reading, {"tokenizer", "sentences"});
  fill_options({given, "the options"}, declared);
  const auto model = request.patterns.add_to(tagger.shared_model(), reading.tokenizer);
  std::string file;
  const TextSink out = [&file](std::string_view piece) {
    file += piece;
    if (file.size() <= limits::written_bytes) return;
    throw Error(fmt::format("the file would have over {} MiB; write the text in parts",
                            limits::written_bytes / limits::mebibyte));
  };
  write_text(model, read_text(given_text), request, reading, out);
  if (request.output != Output::redacted || !file.starts_with(byte_order_mark)) return val(file);
  // Embind drops the mark at the start of a string.
  const val mark = val::global("String").call<val>("fromCharCode", 0xfeff);
  return mark.call<val>("concat", val(file.substr(byte_order_mark.size())));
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
