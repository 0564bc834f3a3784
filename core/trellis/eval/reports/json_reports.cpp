#include <trellis/eval/reports.hpp>

#include <nlohmann/json.hpp>

namespace trellis {
namespace {

using Report = nlohmann::ordered_json;

std::string report_line(const Report& report) {
  // A file's name need not be UTF-8.
  return report.dump(-1, ' ', false, Report::error_handler_t::replace) + '\n';
}

Report span_figures(const SpanCounts& counts) {
  return {{"precision", counts.precision()}, {"recall", counts.recall()}, {"f1", counts.f1()}};
}

Report span_report(const SpanCounts& counts) {
  Report report = span_figures(counts);
  report.update(
      {{"gold", counts.gold}, {"predicted", counts.predicted}, {"correct", counts.correct}});
  return report;
}

Report score_figures(const Scores& scores, Scheme scheme) {
  Report report{{"accuracy", scores.accuracy()}};
  if (scheme != Scheme::none) report.update(span_figures(scores.spans));
  return report;
}

Report illegal_report(const IllegalCounts& illegal) {
  return {{"steps", illegal.steps}, {"sentences", illegal.sentences}};
}

Report rule_report(const RuleReport& rules) {
  return {{"decoder", solver_names[rules.solver]},
          {"factors", rules.factors},
          {"broken_before", rules.broken_before},
          {"broken_after", rules.broken_after},
          {"changed_labels", rules.changed_labels},
          {"problems", rules.problems},
          {"converged", rules.converged},
          {"certified", rules.certified},
          {"iterations", rules.iterations},
          {"score", rules.score},
          {"bound", rules.bound}};
}

Report excerpt_report(const Excerpt& excerpt) {
  return {{"file", excerpt.file},   {"line", excerpt.line},     {"sentence", excerpt.sentence},
          {"token", excerpt.token}, {"before", excerpt.before}, {"text", excerpt.text},
          {"after", excerpt.after}};
}

Report confusion_report(const Confusion& confusion, ConfusionScale scale) {
  Report report{{"labels", confusion.labels}, {"counts", confusion.counts}};
  if (scale == ConfusionScale::counts) return report;
  for (std::size_t gold = 0; gold < confusion.labels.size(); ++gold) {
    for (std::size_t predicted = 0; predicted < confusion.labels.size(); ++predicted) {
      report["shares"][gold][predicted] = confusion.share(gold, predicted);
    }
  }
  return report;
}

void add_span_reports(const Evaluation& evaluation, Report& report) {
  report["mode"] = span_mode_names[evaluation.mode];
  report[span_mode_names[evaluation.mode]] = span_report(evaluation.scores.spans);
  report[span_mode_names[other_than(evaluation.mode)]] = span_report(evaluation.other_mode);
  report["macro_f1"] = evaluation.macro_f1();
  report["types"] = Report::object();
  for (const auto& [name, counts] : evaluation.types) report["types"][name] = span_report(counts);
  report["illegal"] = illegal_report(evaluation.illegal);
  report["illegal_in_gold"] = illegal_report(evaluation.illegal_in_gold);
}

Report tallies_report(std::span<const Tally> tallies) {
  Report report = Report::array();
  for (const Tally& tally : tallies) {
    report.push_back({{"name", tally.name},
                      {"count", tally.count},
                      {"distinct", tally.distinct},
                      {"example", excerpt_report(tally.example)}});
  }
  return report;
}

}  // namespace

std::string evaluation_json(const Evaluation& evaluation, ConfusionScale scale) {
  const Scores& scores = evaluation.scores;
  Report report{{"sentences", scores.sentences}, {"tokens", scores.tokens}};
  report.update(score_figures(scores, evaluation.scheme));
  report["interval"] = {{"of", evaluation.has_spans() ? "f1" : "accuracy"},
                        {"low", evaluation.interval.low},
                        {"high", evaluation.interval.high}};
  report["sentence_accuracy"] = ratio(evaluation.correct_sentences, scores.sentences);
  if (const std::optional<Scores>& unknown = evaluation.unknown_words) {
    report["unknown_words"] = {
        {"tokens", unknown->tokens},
        {"accuracy", unknown->tokens == 0 ? Report() : Report(unknown->accuracy())}};
  }
  if (evaluation.rules) report["solver"] = rule_report(*evaluation.rules);
  report["baseline"] = {{"label", evaluation.majority_label}};
  report["baseline"].update(score_figures(evaluation.baseline, evaluation.scheme));
  report["scheme"] = scheme_names[evaluation.scheme];
  if (evaluation.has_spans()) add_span_reports(evaluation, report);
  for (const auto& [state, label] : evaluation.mapping) report["many_to_one"][state] = label;

  const Confusion& confusion = evaluation.confusion;
  for (std::size_t label = 0; label < confusion.labels.size(); ++label) {
    report["labels"][confusion.labels[label]] = span_report(confusion.totals[label]);
  }
  report["confusion"] = confusion_report(confusion, scale);
  report["matching_errors"] = evaluation.matching_errors;
  report["errors"] = Report::array();
  for (const LabelError& error : evaluation.errors) {
    Report& entry = report["errors"].emplace_back(excerpt_report(error.excerpt));
    entry.update({{"gold", error.gold}, {"predicted", error.predicted}});
  }
  return report_line(report);
}

std::string comparison_json(const Comparison& comparison) {
  const Scores& totals = comparison.contenders.front().scores;
  Report report{{"sentences", totals.sentences},
                {"tokens", totals.tokens},
                {"scheme", scheme_names[comparison.scheme]}};
  if (comparison.scheme != Scheme::none) report["mode"] = span_mode_names[comparison.mode];
  for (const Contender& contender : comparison.contenders) {
    Report row{{"model", contender.model}, {"decoder", contender.decoder.name}};
    if (contender.decoder.name == "beam") row["beam"] = contender.decoder.beam;
    row.update(score_figures(contender.scores, comparison.scheme));
    row.update({{"search_errors", contender.search_errors},
                {"model_errors", contender.model_errors},
                {"illegal", illegal_report(contender.illegal)},
                {"tokens_per_second", contender.tokens_per_second}});
    if (contender.rules) row["solver"] = rule_report(*contender.rules);
    report["results"].push_back(row);
  }
  report["differing_sentences"] = comparison.differing_sentences;
  report["differences"] = Report::array();
  for (const Difference& difference : comparison.differences) {
    report["differences"].push_back({{"file", difference.excerpt.file},
                                     {"line", difference.excerpt.line},
                                     {"sentence", difference.excerpt.sentence},
                                     {"words", difference.words},
                                     {"gold", difference.gold},
                                     {"labels", difference.labels},
                                     {"tokens", difference.tokens}});
  }
  return report_line(report);
}

std::string statistics_json(const CorpusStatistics& statistics) {
  return report_line({{"documents", statistics.documents},
                      {"sentences", statistics.sentences},
                      {"tokens", statistics.tokens},
                      {"distinct_words", statistics.distinct_words},
                      {"longest_sentence", statistics.longest_sentence},
                      {"scheme", scheme_names[statistics.scheme]},
                      {"illegal", illegal_report(statistics.illegal)},
                      {"labels", tallies_report(statistics.labels)},
                      {"types", tallies_report(statistics.types)}});
}

}  // namespace trellis
