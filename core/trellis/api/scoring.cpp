#include <trellis/api/scoring.hpp>

#include <trellis/api/tagging.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>

namespace trellis {
namespace {

EvaluationOptions evaluation_options(const Scoring& asked) {
  const std::size_t limit =
      asked.lists_errors() ? asked.errors.value_or(Scoring::default_errors) : 0;
  return {.mode = asked.strict ? SpanMode::strict : SpanMode::lenient,
          .many_to_one = asked.many_to_one,
          .errors = {.gold = asked.gold.empty() ? "*" : asked.gold,
                     .predicted = asked.guess.empty() ? "*" : asked.guess,
                     .limit = limit}};
}

/// Tells of what is more likely a slip than a result.
Evaluation with_notices(Evaluation result, const Scoring& asked, const Notice& notice) {
  if (!notice) return result;
  for (const std::string& pattern : {asked.gold, asked.guess}) {
    const auto matches = [&](const std::string& label) { return matches_pattern(pattern, label); };
    if (pattern.empty() || std::ranges::any_of(result.confusion.labels, matches)) continue;
    notice(
        fmt::format("no label matches {}; * stands for any text, as in '*-PER'", quote(pattern)));
  }
  std::size_t foreign = 0;
  for (const SpanCounts& label : result.confusion.totals) {
    foreign += label.gold == 0 ? label.predicted : 0;
  }
  if (foreign * 2 > result.scores.tokens) {
    notice(
        "most predicted labels never occur among the gold ones; if the gold labels are in another "
        "column, choose it with --label-column");
  }
  return result;
}

}  // namespace

void Scoring::declare(OptionSet& options) {
  options.flag("strict", strict, "Count only well-formed spans: a stray I- opens none");
  options.flag("many-to-one", many_to_one,
               "Read each predicted label as the gold label that it meets most often");
  options.flag("normalize", normalize, "Give the confusion matrix in shares of each row").key =
      "normalise";
  options.number("errors", errors, 0, INT32_MAX, "List the first N wrong tokens in context");
  options.text("gold", gold, "PATTERN", "List errors with this gold label, such as 'B-*'");
  options.text("guess", guess, "PATTERN", "List errors with this predicted label");
}

void EvalRequest::declare(OptionSet& options) {
  scoring.declare(options);
  patterns.declare(options);
  options.some_of(decoding, {"decoder", "beam", "constraints", "rule"});
}

Evaluation EvalRequest::run(const std::shared_ptr<const Model>& given, const ReadCorpus& gold,
                            const ReadOptions& reading) const {
  const auto model = patterns.add_to(given, reading.tokenizer);
  const TagOptions tagging = decoding.resolve(model->labels);
  return with_notices(evaluate_model(model, gold(reading_for(*model, reading)), tagging,
                                     evaluation_options(scoring), decoding.rules),
                      scoring, reading.notice);
}

void ScoreRequest::declare(OptionSet& options) {
  scoring.declare(options);
  options.text("predicted-column", predicted_column, "COLUMN",
               "The predictions, if not the last column");
  options.choice("predicted-scheme", predicted_scheme, scheme_names,
                 "The predictions' scheme, if not gold's");
}

Evaluation ScoreRequest::run(const ReadCorpus& gold, const ReadCorpus& predicted,
                             ReadOptions reading) const {
  ScoredCorpora both{gold(reading)};
  // CoNLL-U keeps each kind of label in its own column, but other formats put predictions last.
  const bool has_same_column =
      predicted_column.empty() && both.gold.layout.format == Format::conllu;
  reading.label_column = has_same_column ? both.gold.layout.label_column : predicted_column;
  if (both.gold.tokenizer) reading.tokenizer = both.gold.tokenizer;
  both.predicted = predicted(reading);
  require_same_words(both.gold, both.predicted);
  return run(both, reading.notice);
}

Evaluation ScoreRequest::run(const ScoredCorpora& both, const Notice& notice) const {
  // A scheme is never recognised from predictions, whose mistakes could pass for another's rules.
  const Scheme scheme =
      predicted_scheme.value_or(both.predicted.scheme.value_or(scheme_of(both.gold)));
  return with_notices(
      evaluate(both.gold, paths_of(both.predicted, scheme), evaluation_options(scoring)), scoring,
      notice);
}

void CompareRequest::declare(OptionSet& options) {
  options.some_of(scoring, {"strict"});
  options.number("differences", differences, 0, INT32_MAX,
                 "List the first N sentences on which they disagree");
  options
      .texts("decoder", decoders, "NAME,...",
             "The decoders, if not greedy, beam and viterbi (or with a rule, bp and dual)")
      .alias = "--decoders";
  options.numbers("beam", widths, 1, limits::beam_width, "The beam's widths, if not 4");
  options.some_of(decoding, {"constraints", "rule"});
}

Comparison CompareRequest::run(std::span<const NamedModel> models, const ReadCorpus& gold,
                               const ReadOptions& reading) const {
  if (models.empty()) throw Error("compare needs one or more models, and then a labelled file");
  std::vector<std::string> names = decoders;
  if (names.empty() && !decoding.rules.empty()) names = {"bp", "dual"};
  if (names.empty()) names = {"greedy", "beam", "viterbi"};
  for (std::string& name : names) name = decoding.catalog->decoder(name).name;
  if (!widths.empty() && std::ranges::count(names, "beam") == 0) names.emplace_back("beam");
  std::vector<DecoderOptions> chosen;
  for (const std::string& name : names) {
    if (name != "beam" || widths.empty()) {
      chosen.push_back({name});
    } else {
      for (const int width : widths) chosen.push_back({name, width});
    }
  }
  const Corpus corpus = gold(reading_for(*models[0].model, reading));
  for (const NamedModel& entry : models) {
    // Only in CoNLL-U does a column hold the same kind of label in every file.
    const Layout& learnt = entry.model->layout;
    if (learnt.format != Format::conllu || corpus.layout.format != Format::conllu) continue;
    if (learnt.label_column == corpus.layout.label_column || !reading.notice) continue;
    reading.notice(
        located({entry.name}, fmt::format("this model learnt the column {}, but is scored on {}",
                                          learnt.label_column, corpus.layout.label_column)));
  }
  return compare_models(models, corpus,
                        {chosen, decoding.constraints, decoding.rules,
                         evaluation_options(scoring).mode, static_cast<std::size_t>(differences)});
}

}  // namespace trellis
