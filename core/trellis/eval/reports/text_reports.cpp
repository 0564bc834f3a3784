#include <trellis/base/format.hpp>
#include <trellis/eval/reports.hpp>

#include <trellis/text/text_table.hpp>

namespace trellis {
namespace {

std::vector<std::string> counts_row(const std::string& name, const SpanCounts& counts) {
  return {name,
          percent(counts.precision()),
          percent(counts.recall()),
          percent(counts.f1()),
          fmt::to_string(counts.gold),
          fmt::to_string(counts.predicted),
          fmt::to_string(counts.correct)};
}

std::string heading_text(const Scores& scores, Scheme scheme) {
  return fmt::format(
      "{}, {}{}", counted(scores.sentences, "sentence"), counted(scores.tokens, "token"),
      scheme == Scheme::none ? "" : fmt::format(", scheme {}", scheme_names[scheme]));
}

std::string summary_text(const Evaluation& evaluation) {
  const Scores& scores = evaluation.scores;
  const std::string interval = fmt::format(
      "95% interval {} to {}", percent(evaluation.interval.low), percent(evaluation.interval.high));
  TextTable table("lrl");
  if (evaluation.has_spans()) {
    table.add_row({"F1", percent(scores.spans.f1()),
                   fmt::format("{}; {}", span_mode_names[evaluation.mode], interval)});
    table.add_row({"Precision", percent(scores.spans.precision())});
    table.add_row({"Recall", percent(scores.spans.recall())});
    table.add_row({fmt::format("F1 if {}", span_mode_names[other_than(evaluation.mode)]),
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
       fmt::format(
           "always {}{}", evaluation.majority_label,
           evaluation.has_spans() ? "; F1 " + percent(evaluation.baseline.spans.f1()) : "")});
  if (evaluation.has_spans()) {
    table.add_row({"Illegal steps", fmt::to_string(evaluation.illegal.steps),
                   evaluation.illegal.steps == 0
                       ? ""
                       : "in " + counted(evaluation.illegal.sentences, "sentence")});
  }
  if (evaluation.illegal_in_gold.steps > 0) {
    table.add_row({"  in the gold labels", fmt::to_string(evaluation.illegal_in_gold.steps)});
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
    table.add_row({confusion.labels[cell.gold], confusion.labels[cell.predicted],
                   fmt::to_string(cell.count)});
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
    heading.insert(heading.begin() + 2, fmt::format("F1, {}", span_mode_names[comparison.mode]));
    heading.insert(heading.end() - 1, "Illegal");
  }
  table.add_row(heading);
  for (const Contender& contender : comparison.contenders) {
    std::vector<std::string> row{contender.model, decoder_title(contender.decoder)};
    if (has_spans) row.push_back(percent(contender.scores.spans.f1()));
    row.insert(row.end(),
               {percent(contender.scores.accuracy()), fmt::to_string(contender.search_errors),
                fmt::to_string(contender.model_errors)});
    if (has_spans) row.push_back(fmt::to_string(contender.illegal.sentences));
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
  return fmt::format("\n{}: {}\n{}", printable(difference.excerpt.place()),
                     printable(difference.excerpt.text), table.text());
}

}  // namespace

std::string evaluation_text(const Evaluation& evaluation) {
  const std::string text = heading_text(evaluation.scores, evaluation.scheme);
  return fmt::format("{}\n\n{}\n{}{}{}{}", text, summary_text(evaluation),
                     breakdown_text(evaluation), commonest_errors_text(evaluation.confusion),
                     mapping_text(evaluation),
                     evaluation.rules ? '\n' + rule_text(*evaluation.rules) : "");
}

std::string errors_text(const Evaluation& evaluation) {
  std::string heading = counted(evaluation.matching_errors, "error");
  if (evaluation.errors.empty()) return heading + '\n';
  if (evaluation.errors.size() < evaluation.matching_errors) {
    heading += fmt::format(", the first {} shown", evaluation.errors.size());
  }
  TextTable table("l");
  table.add_row({"Place", "Gold", "Predicted", "Context"});
  for (const LabelError& error : evaluation.errors) {
    table.add_row({error.excerpt.place(), error.gold, error.predicted, error.excerpt.bracketed()});
  }
  return fmt::format("{}\n{}", heading, table.text());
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
                    : shows_counts ? fmt::to_string(count)
                                   : fixed_point(100 * confusion.share(gold, predicted), 1));
    }
    table.add_row(row);
  }
  return fmt::format("Gold labels in rows, predicted in columns; {}\n{}",
                     shows_counts ? "tokens" : "% of each row", table.text());
}

std::string comparison_text(const Comparison& comparison) {
  std::string text = fmt::format(
      "{}\n\n{}\nErrors count sentences. In a search error, the decoder's path scores below "
      "Viterbi's.\nIn a model error, Viterbi's path is not the gold one.\nThe rows disagree on "
      "{}.\n",
      heading_text(comparison.contenders.front().scores, comparison.scheme),
      contenders_text(comparison), counted(comparison.differing_sentences, "sentence"));
  for (const Contender& contender : comparison.contenders) {
    if (contender.rules) {
      text += fmt::format("\n{}:\n{}", printable(contender.model), rule_text(*contender.rules));
    }
  }
  for (const Difference& difference : comparison.differences) {
    text += difference_text(comparison, difference);
  }
  return text;
}

}  // namespace trellis
