#include <trellis/eval/reports.hpp>

#include <trellis/text/text_table.hpp>

namespace trellis {
namespace {

std::vector<std::string> counts_row(const std::string& name, const SpanCounts& counts) {
  return {name,
          percent(counts.precision()),
          percent(counts.recall()),
          percent(counts.f1()),
          concat(counts.gold),
          concat(counts.predicted),
          concat(counts.correct)};
}

std::string heading_text(const Scores& scores, Scheme scheme) {
  return concat(counted(scores.sentences, "sentence"), ", ", counted(scores.tokens, "token"),
                scheme == Scheme::none ? "" : concat(", scheme ", scheme_names[scheme]));
}

std::string summary_text(const Evaluation& evaluation) {
  const Scores& scores = evaluation.scores;
  const std::string interval = concat("95% interval ", percent(evaluation.interval.low), " to ",
                                      percent(evaluation.interval.high));
  TextTable table("lrl");
  if (evaluation.has_spans()) {
    table.add_row({"F1", percent(scores.spans.f1()),
                   concat(span_mode_names[evaluation.mode], "; ", interval)});
    table.add_row({"Precision", percent(scores.spans.precision())});
    table.add_row({"Recall", percent(scores.spans.recall())});
    table.add_row({concat("F1 if ", span_mode_names[other_than(evaluation.mode)]),
                   percent(evaluation.other_mode.f1())});
  }
  table.add_row({evaluation.mapping.empty() ? "Accuracy" : "Accuracy, many-to-one",
                 percent(scores.accuracy()), evaluation.has_spans() ? "" : interval});
  if (const std::optional<Scores>& unknown = evaluation.unknown_words) {
    table.add_row({"  on unknown words", unknown->tokens == 0 ? "-" : percent(unknown->accuracy()),
                   counted(unknown->tokens, "token")});
  }
  table.add_row(
      {"  on whole sentences", percent(ratio(evaluation.correct_sentences, scores.sentences))});
  table.add_row(
      {"  of the baseline", percent(evaluation.baseline.accuracy()),
       concat("always ", evaluation.majority_label,
              evaluation.has_spans() ? "; F1 " + percent(evaluation.baseline.spans.f1()) : "")});
  if (evaluation.has_spans()) {
    table.add_row({"Illegal steps", concat(evaluation.illegal.steps),
                   evaluation.illegal.steps == 0
                       ? ""
                       : "in " + counted(evaluation.illegal.sentences, "sentence")});
  }
  if (evaluation.illegal_in_gold.steps > 0) {
    table.add_row({"  in the gold labels", concat(evaluation.illegal_in_gold.steps)});
  }
  return table.text();
}

std::string breakdown_text(const Evaluation& evaluation) {
  TextTable table("lr");
  table.add_row({evaluation.has_spans() ? "Type" : "Label", "Precision", "Recall", "F1", "Gold",
                 "Predicted", "Correct"});
  for (const auto& [name, counts] :
       evaluation.has_spans() ? evaluation.types : evaluation.counts_by_label()) {
    table.add_row(counts_row(name, counts));
  }
  if (evaluation.has_spans()) {
    table.add_row(counts_row("(all)", evaluation.scores.spans));
    table.add_row({"(mean)", "", "", percent(evaluation.macro_f1())});
  }
  return table.text();
}

std::string commonest_errors_text(const Confusion& confusion) {
  constexpr std::size_t shown = 5;
  const std::vector<Confusion::Cell> cells = confusion.commonest_errors(shown);
  if (cells.empty()) return "";
  TextTable table("llr");
  table.add_row({"Gold", "Mistaken for", "Tokens"});
  for (const Confusion::Cell& cell : cells) {
    table.add_row(
        {confusion.labels[cell.gold], confusion.labels[cell.predicted], concat(cell.count)});
  }
  return '\n' + table.text();
}

std::string mapping_text(const Evaluation& evaluation) {
  if (evaluation.mapping.empty()) return "";
  TextTable table("l");
  table.add_row({"State", "Stands for"});
  for (const auto& [state, label] : evaluation.mapping) table.add_row({state, label});
  return '\n' + table.text();
}

std::string contenders_text(const Comparison& comparison) {
  const bool has_spans = comparison.scheme != Scheme::none;
  TextTable table("llr");
  std::vector<std::string> heading{"Model",         "Decoder",      "Accuracy",
                                   "Search errors", "Model errors", "Tokens/s"};
  if (has_spans) {
    heading.insert(heading.begin() + 2, concat("F1, ", span_mode_names[comparison.mode]));
    heading.insert(heading.end() - 1, "Illegal");
  }
  table.add_row(heading);
  for (const Contender& contender : comparison.contenders) {
    std::vector<std::string> row{contender.model, decoder_title(contender.decoder)};
    if (has_spans) row.push_back(percent(contender.scores.spans.f1()));
    row.insert(row.end(), {percent(contender.scores.accuracy()), concat(contender.search_errors),
                           concat(contender.model_errors)});
    if (has_spans) row.push_back(concat(contender.illegal.sentences));
    row.push_back(fixed_point(contender.tokens_per_second / 1e6, 2) + " M");
    table.add_row(row);
  }
  return table.text();
}

/// The sentence, and below it a column for each token that is in dispute.
std::string difference_text(const Comparison& comparison, const Difference& difference) {
  TextTable table("l");
  const auto add_row = [&](std::vector<std::string> row, const std::vector<std::string>& cells) {
    for (const std::size_t token : difference.tokens) row.push_back(cells[token]);
    table.add_row(row);
  };
  add_row({"", ""}, difference.words);
  add_row({"gold", ""}, difference.gold);
  for (std::size_t index = 0; index < difference.labels.size(); ++index) {
    const Contender& contender = comparison.contenders[index];
    add_row({contender.model, decoder_title(contender.decoder)}, difference.labels[index]);
  }
  return concat('\n', printable(difference.excerpt.place()), ": ",
                printable(difference.excerpt.text), '\n', table.text());
}

}  // namespace

std::string evaluation_text(const Evaluation& evaluation) {
  const std::string text = heading_text(evaluation.scores, evaluation.scheme);
  return concat(text, "\n\n", summary_text(evaluation), '\n', breakdown_text(evaluation),
                commonest_errors_text(evaluation.confusion), mapping_text(evaluation),
                evaluation.rules ? '\n' + rule_text(*evaluation.rules) : "");
}

std::string errors_text(const Evaluation& evaluation) {
  std::string heading = counted(evaluation.matching_errors, "error");
  if (evaluation.errors.empty()) return heading + '\n';
  if (evaluation.errors.size() < evaluation.matching_errors) {
    heading += concat(", the first ", evaluation.errors.size(), " shown");
  }
  TextTable table("l");
  table.add_row({"Place", "Gold", "Predicted", "Context"});
  for (const LabelError& error : evaluation.errors) {
    table.add_row({error.excerpt.place(), error.gold, error.predicted, error.excerpt.bracketed()});
  }
  return concat(heading, '\n', table.text());
}

std::string confusion_text(const Confusion& confusion, ConfusionScale scale) {
  const bool shows_counts = scale == ConfusionScale::counts;
  TextTable table("lr");
  std::vector<std::string> heading{""};
  heading.insert(heading.end(), confusion.labels.begin(), confusion.labels.end());
  table.add_row(heading);
  for (std::size_t gold = 0; gold < confusion.labels.size(); ++gold) {
    std::vector<std::string> row{confusion.labels[gold]};
    for (std::size_t predicted = 0; predicted < confusion.labels.size(); ++predicted) {
      const std::size_t count = confusion.counts[gold][predicted];
      row.push_back(count == 0     ? "."
                    : shows_counts ? concat(count)
                                   : fixed_point(100 * confusion.share(gold, predicted), 1));
    }
    table.add_row(row);
  }
  return concat("Gold labels in rows, predicted in columns; ",
                shows_counts ? "tokens" : "% of each row", '\n', table.text());
}

std::string comparison_text(const Comparison& comparison) {
  std::string text = concat(
      heading_text(comparison.contenders.front().scores, comparison.scheme), "\n\n",
      contenders_text(comparison),
      "\nErrors count sentences. In a search error, the decoder's path scores below Viterbi's.\n"
      "In a model error, Viterbi's path is not the gold one.\n"
      "The rows disagree on ",
      counted(comparison.differing_sentences, "sentence"), ".\n");
  for (const Contender& contender : comparison.contenders) {
    if (contender.rules) {
      text += concat('\n', printable(contender.model), ":\n", rule_text(*contender.rules));
    }
  }
  for (const Difference& difference : comparison.differences) {
    text += difference_text(comparison, difference);
  }
  return text;
}

}  // namespace trellis
