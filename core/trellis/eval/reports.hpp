#pragma once

#include <trellis/eval/comparison.hpp>
#include <trellis/eval/evaluation.hpp>
#include <trellis/eval/statistics.hpp>

#include <span>
#include <string>

// Results written out for people (text, SVG) and for programs (JSON). Each ends with a line end,
// and the user's words and labels in it are only ever text.
namespace trellis {

/// The scores, a table by type or by label, and the commonest confusions.
std::string evaluation_text(const Evaluation& evaluation);
/// The report of the CoNLL shared tasks' conlleval, to the letter. If `is_raw`, each token that is
/// not O counts as a phrase, as with its -r.
std::string conlleval_text(const Evaluation& evaluation, bool is_raw = false);
std::string errors_text(const Evaluation& evaluation);
std::string evaluation_json(const Evaluation& evaluation,
                            ConfusionScale scale = ConfusionScale::counts);

std::string confusion_text(const Confusion& confusion, ConfusionScale scale);
std::string confusion_svg(const Confusion& confusion, ConfusionScale scale);

/// What the rules changed, and whether the solver converged or proved its labels the best.
std::string rule_text(const RuleReport& report);

/// A row for each model and decoder, and the sentences that were listed.
std::string comparison_text(const Comparison& comparison);
std::string comparison_json(const Comparison& comparison);

/// The totals, and a table of `tallies`, which are the statistics' labels or its types.
std::string statistics_text(const CorpusStatistics& statistics, std::span<const Tally> tallies);
std::string statistics_json(const CorpusStatistics& statistics);
std::string histogram_svg(std::span<const Tally> tallies);

}  // namespace trellis
