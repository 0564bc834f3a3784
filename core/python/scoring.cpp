// Reads and counts corpora, and scores models and labels against them. A report goes to Python as
// the command line's own JSON and text.
#include <trellis/api/corpora.hpp>
#include <trellis/api/scoring.hpp>
#include <trellis/eval/reports.hpp>

#include <utility>

#include "engine.hpp"
#include "keywords.hpp"
#include "long_work.hpp"
#include "messages.hpp"
#include "sentences.hpp"
#include "values.hpp"

namespace trellis::python {
namespace {

/// Stores the keywords in `owners` and in the reading options, and returns work(reading).
template <typename Work, typename... Owners>
auto with_reading(const nb::dict& keywords, const Work& work, Owners&... owners) {
  Notices notices;
  Notices remarks;
  ReadOptions reading{.notice = notices.listener(), .summary = remarks.listener()};
  read_keywords(keywords, owners..., reading);
  auto result = interruptibly([&] { return work(reading); });
  remarks.log();
  notices.flush();
  return result;
}

/// `run` makes the evaluation, from the request and the reading options.
template <typename Request, typename Run>
nb::tuple evaluation_reports(const nb::dict& keywords, const Run& run) {
  // A list of errors is in nobody's way here, and a data frame should have them all.
  Request request{.scoring = {.errors = INT32_MAX}};
  const Evaluation found = with_reading(
      keywords, [&](const ReadOptions& reading) { return run(request, reading); }, request);
  const ConfusionScale scale = request.scoring.scale();
  return nb::make_tuple(to_str(evaluation_json(found, scale)), to_str(evaluation_text(found)),
                        to_str(confusion_text(found.confusion, scale)),
                        to_str(confusion_svg(found.confusion, scale)));
}

nb::tuple evaluate_engine(const Engine& engine, nb::handle gold, nb::handle function,
                          const nb::dict& keywords) {
  const ReadCorpus read_gold = corpus_reader(gold, function);
  return evaluation_reports<EvalRequest>(keywords, [&](const auto& request, const auto& reading) {
    return request.run(engine.model(), read_gold, reading);
  });
}

nb::tuple score_labels(nb::handle gold, nb::handle predicted, const nb::dict& keywords) {
  const ReadCorpus read_gold = corpus_reader(gold, nb::none());
  const ReadCorpus read_predicted = corpus_reader(predicted, nb::none());
  return evaluation_reports<ScoreRequest>(keywords, [&](const auto& request, const auto& reading) {
    return request.run(read_gold, read_predicted, reading);
  });
}

/// Each entry is a name, an engine, and its feature function or None.
nb::tuple compare_engines(const nb::list& entries, nb::handle gold, const nb::dict& keywords) {
  std::vector<NamedModel> models;
  for (const nb::handle entry : entries) {
    const Engine& engine = nb::cast<const Engine&>(entry[1]);
    models.push_back({string_of(entry[0], "a model's name"), engine.model()});
    const nb::handle function = nb::object(entry[2]);  // The entry keeps it alive.
    if (function.is_none()) continue;
    models.back().add_features = [function](std::span<Sentence> sentences) {
      const nb::gil_scoped_acquire held;
      apply_feature_function(function, sentences);
    };
  }
  const ReadCorpus read_gold = corpus_reader(gold, nb::none());
  CompareRequest request;
  const Comparison found = with_reading(
      keywords, [&](const ReadOptions& reading) { return request.run(models, read_gold, reading); },
      request);
  return nb::make_tuple(to_str(comparison_json(found)), to_str(comparison_text(found)));
}

nb::tuple corpus_statistics(nb::handle source, bool by_label, const nb::dict& keywords) {
  const ReadCorpus read = corpus_reader(source, nb::none());
  const StatsReport report = with_reading(keywords, [&](const ReadOptions& reading) {
    return report_statistics(read(reading), by_label);
  });
  return nb::make_tuple(to_str(report.json), to_str(report.text), to_str(report.svg));
}

nb::object feature_dicts_of(const Sentence& sentence) {
  const Attributes& attributes = sentence.attributes;
  if (attributes.empty()) return nb::none();
  return list_of(sentence.size(), [&](std::size_t token) {
    nb::dict features;
    for (auto [index, end] = attributes.of(token); index < end; ++index) {
      // A name that comes twice counts twice.
      const nb::object name = to_str(attributes.names[index]);
      const float before = features.contains(name) ? nb::cast<float>(features[name]) : 0;
      features[name] = before + attributes.values[index];
    }
    return features;
  });
}

nb::object function_features(const nb::list& words, nb::handle function) {
  Sentence sentence;
  read_sentence(words, "the sentence", sentence);
  apply_feature_function(function, {&sentence, 1});
  return feature_dicts_of(sentence);
}

/// The fields of an Example, for each sentence.
nb::object read_examples_of(nb::handle source, const nb::dict& keywords) {
  const ReadCorpus read = corpus_reader(source, nb::none());
  const Corpus corpus = with_reading(keywords, [&](ReadOptions reading) {
    reading.needs_labels = false;
    return read(reading);
  });
  return list_of(corpus.sentences.size(), [&](std::size_t index) {
    const Sentence& sentence = corpus.sentences[index];
    const nb::object columns = list_of(sentence.columns.size() - 1, [&](std::size_t column) {
      return to_list(sentence.columns[column + 1]);
    });
    const bool starts_document = sentence.starts_document || sentence.starts_record ||
                                 (index > 0 && corpus.starts_file(index));
    return nb::make_tuple(to_list(sentence.words()),
                          sentence.labels.empty() ? nb::none() : to_list(sentence.labels), columns,
                          feature_dicts_of(sentence), starts_document);
  });
}

/// Each sentence with slots once, filled with names, as CoNLL columns.
nb::object fill_slots(const nb::str& sentences, const nb::list& names, std::uint64_t seed) {
  AugmentOptions options;
  options.changes.seed = seed;
  for (const nb::handle list : names) options.names.read(string_of(list, "names"), "names");
  options.slots.read(string_of(sentences, "sentences"), "sentences", options.names);
  return to_str(augment_corpus({}, {}, options));
}

}  // namespace

void bind_scoring(nb::module_& module) {
  using namespace nb::literals;
  module.def("evaluate", evaluate_engine, "engine"_a, "gold"_a, "function"_a.none(), "keywords"_a);
  module.def("score", score_labels);
  module.def("compare", compare_engines);
  module.def("list_features", function_features);
  module.def("fill_slots", fill_slots);
  module.def("statistics", corpus_statistics);
  module.def("read_corpus", read_examples_of);
}

}  // namespace trellis::python
