// The report of conlleval, to the letter, since scripts parse it.
#include <trellis/base/format.hpp>
#include <trellis/eval/reports.hpp>

#include <trellis/text/text_table.hpp>

#include <algorithm>

namespace trellis {
namespace {

std::string padded(const std::string& text, std::size_t width) {
  return std::string(width - std::min(width, text.size()), ' ') + text;
}

// conlleval's own arithmetic, so that a figure halfway between two roundings goes the same way.
double conlleval_percent(std::size_t part, std::size_t whole) { return ratio(100 * part, whole); }

std::string conlleval_figure(double value) { return padded(fixed_point(value, 2), 6); }

std::string conlleval_figures(const SpanCounts& counts) {
  const double precision = conlleval_percent(counts.correct, counts.predicted);
  const double recall = conlleval_percent(counts.correct, counts.gold);
  const double f1 = counts.correct == 0 ? 0 : 2 * precision * recall / (precision + recall);
  return fmt::format("precision: {}%; recall: {}%; FB1: {}", conlleval_figure(precision),
                     conlleval_figure(recall), conlleval_figure(f1));
}

}  // namespace

std::string conlleval_text(const Evaluation& evaluation, bool is_raw) {
  constexpr std::size_t type_width = 17;
  std::vector<TypeCounts> types = is_raw ? evaluation.counts_by_label() : evaluation.types;
  if (is_raw) std::erase_if(types, [](const TypeCounts& type) { return type.name == "O"; });
  std::ranges::sort(types, {}, &TypeCounts::name);
  SpanCounts all;
  std::string lines;
  for (const auto& [name, counts] : types) {
    all += counts;
    lines += fmt::format("{}: {}  {}\n", padded(printable(name), type_width),
                         conlleval_figures(counts), counts.predicted);
  }
  const Scores& scores = evaluation.scores;
  return fmt::format(
      "processed {} tokens with {} phrases; found: {} phrases; correct: {}.\naccuracy: {}%; {}\n{}",
      scores.tokens, all.gold, all.predicted, all.correct,
      conlleval_figure(conlleval_percent(scores.correct_tokens, scores.tokens)),
      conlleval_figures(all), lines);
}

}  // namespace trellis
