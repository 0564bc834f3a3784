// Reads, converts, counts and scores corpora. Each call reads its corpus anew, and keeps nothing.
#include "corpora.hpp"

#include <trellis/api/corpora.hpp>
#include <trellis/base/format.hpp>
#include <trellis/eval/model_evaluation.hpp>
#include <trellis/eval/reports.hpp>

#include <algorithm>

#include "../declared_options.hpp"
#include "../inputs.hpp"

namespace trellis::wasm {
namespace {

void add_sentences(const val& sentences, const ReadOptions& options, Corpus& corpus) {
  corpus.scheme = options.scheme;
  for (const val& given : read_as<std::vector<val>>(sentences, "the sentences")) {
    Sentence sentence = sentence_of(given);
    sentence.offsets.clear();
    if (sentence.size() == 0) continue;
    if (options.needs_labels && sentence.labels.empty()) {
      throw Error(fmt::format("sentence {} has no labels", corpus.sentences.size() + 1));
    }
    corpus.layout.input_columns = static_cast<int>(sentence.columns.size());
    corpus.sentences.push_back(std::move(sentence));
  }
}

/// Keeps the sentences that Array.prototype.slice would.
void keep_slice(const std::vector<int>& slice, Corpus& corpus) {
  const int size = static_cast<int>(corpus.sentences.size());
  const auto bound = [&](std::size_t index, int fallback) {
    if (index >= slice.size()) return fallback;
    return std::clamp(slice[index] < 0 ? size + slice[index] : slice[index], 0, size);
  };
  corpus.sentences.resize(bound(1, size));
  const auto first = corpus.sentences.begin();
  corpus.sentences.erase(first, first + std::min(bound(0, 0), bound(1, size)));
  for (Corpus::File& file : corpus.files) file.end = corpus.sentences.size();
}

val features_of(const Sentence& sentence) {
  const Attributes& attributes = sentence.attributes;
  if (attributes.empty()) return val::undefined();
  return array_of(sentence.size(), [&](std::size_t token) {
    const auto [begin, end] = attributes.of(token);
    return record_of(array_of(end - begin, [&, first = begin](std::size_t index) {
      return entry_of(attributes.names[first + index], val(attributes.values[first + index]));
    }));
  });
}

val describe_sentence(const Sentence& sentence) {
  const auto strings = [](const StringList& list) {
    return map_to_array(list, [](std::string_view text) { return to_js(text); });
  };
  const val none = val::undefined();
  const auto columns = std::span(sentence.columns).subspan(1);
  return object_of({{"words", strings(sentence.words())},
                    {"labels", sentence.labels.empty() ? none : strings(sentence.labels)},
                    {"columns", columns.empty() ? none : map_to_array(columns, strings)},
                    {"features", features_of(sentence)}});
}

val read_corpus(const val& source) {
  Notices notices;
  const Corpus corpus = corpus_of(source, {.needs_labels = false, .notice = notices.listener()});
  return object_of({{"format", to_js(format_names[corpus.layout.format])},
                    {"wordColumn", corpus.layout.word_column},
                    {"labelColumn", corpus.layout.label_column},
                    {"scheme", to_js(scheme_names[scheme_of(corpus)])},
                    {"sentences", map_to_array(corpus.sentences, describe_sentence)},
                    {"notices", notices.to_js()}});
}

val convert_source(const val& source, const val& given) {
  Notices notices;
  ConvertOptions options{.unlabelled = true};
  read_options(Fields(given, "the options"), options);
  const auto read = [&source](const ReadOptions& reading) { return corpus_of(source, reading); };
  const Conversion result = convert_corpus(read, {.notice = notices.listener()}, options, {});
  return object_of({{"text", result.files[0]},
                    {"parts", plain_array(result.files)},
                    {"notices", notices.to_js()}});
}

/// The CLI's JSON, with its text and its figure beside it.
val report_of(const std::string& json, const std::string& text, const std::string& svg,
              const Notices& notices) {
  val report = val::global("JSON").call<val>("parse", json);
  report.set("text", text);
  report.set("svg", svg);
  report.set("notices", notices.to_js());
  return report;
}

val corpus_stats(const val& source) {
  Notices notices;
  const StatsReport report =
      report_statistics(corpus_of(source, {.notice = notices.listener()}), false);
  return report_of(report.json, report.text, report.svg, notices);
}

EvaluationOptions evaluation_options_of(const Fields& fields) {
  constexpr int default_error_limit = 20;
  EvaluationOptions options;
  if (fields.value_or("strict", false)) options.mode = SpanMode::strict;
  fields.get("manyToOne", options.many_to_one);
  const Fields errors = fields.nested("errors");
  errors.get("gold", options.errors.gold);
  errors.get("predicted", options.errors.predicted);
  options.errors.limit = std::max(errors.value_or("limit", default_error_limit), 0);
  return options;
}

val evaluation_report(const Evaluation& evaluation, const Fields& options, const Notices& notices) {
  const auto scale =
      options.value_or("normalise", false) ? ConfusionScale::rows : ConfusionScale::counts;
  return report_of(evaluation_json(evaluation, scale), evaluation_text(evaluation),
                   confusion_svg(evaluation.confusion, scale), notices);
}

val score_labels(const val& gold_source, const val& predicted_source, const val& given) {
  const Fields options(given, "the options");
  Notices notices;
  const Corpus gold = corpus_of(gold_source, {.notice = notices.listener()});
  const Corpus predicted = corpus_of(predicted_source, {.notice = notices.listener()});
  require_same_words(gold, predicted);
  const LabelledPaths paths = paths_of(predicted, scheme_of(predicted));
  return evaluation_report(evaluate(gold, paths, evaluation_options_of(options)), options, notices);
}

val evaluate_tagger(Tagger& tagger, const val& source, const val& given) {
  const Model& model = tagger.model();
  const Fields options(given, "the options");
  Notices notices;
  const Corpus gold = corpus_of(source, {.remembered = model.layout, .notice = notices.listener()});
  const auto rules = options.value_or("rules", std::vector<std::string>());
  const Evaluation evaluation =
      evaluate_model(tagger.shared_model(), gold,
                     tag_options_of(options, model.labels, rules.empty() ? "" : "dual"),
                     evaluation_options_of(options), rules);
  return evaluation_report(evaluation, options, notices);
}

}  // namespace

Corpus corpus_of(const val& source, ReadOptions options) {
  const Fields fields(source, "the corpus");
  read_options(fields, options, {"content", "name", "encoding", "slice"});
  const auto name = fields.value_or<std::string>("name", "the corpus");
  const val content = fields.required<val>("content");
  Corpus corpus;
  if (content.isArray()) {
    add_sentences(content, options, corpus);
  } else {
    const std::string bytes = content.isString() ? read_text(content) : read_bytes(content);
    corpus.read(bytes_of(bytes), name, options);
  }
  if (std::vector<int> slice; fields.get("slice", slice)) keep_slice(slice, corpus);
  if (corpus.sentences.empty()) throw Error({name}, "there are no sentences");
  return corpus;
}

EMSCRIPTEN_BINDINGS(corpora) {
  expose<read_corpus>("readCorpus");
  expose<convert_source>("convertCorpus");
  expose<corpus_stats>("corpusStats");
  expose<score_labels>("score");
  expose<evaluate_tagger>("evaluate");
}

}  // namespace trellis::wasm
