#include <trellis/base/format.hpp>
#include <trellis/eval/reports.hpp>

#include <trellis/text/text_table.hpp>

namespace trellis {

std::string rule_text(const RuleReport& report) {
  std::string text;
  if (report.factors > 0) {
    text = fmt::format(
        "The rules add {}. Viterbi's labels break {}; the result breaks {}, with {} changed.\n",
        counted(report.factors, "factor"), report.broken_before, report.broken_after,
        counted(report.changed_labels, "label"));
  }
  text += fmt::format("{}: {}, ", solver_names[report.solver], counted(report.problems, "problem"));
  if (report.solver != Solver::ilp)
    text += fmt::format("{}, ", counted(report.iterations, "iteration"));
  const bool is_bounded = report.solver == Solver::ilp || report.solver == Solver::dual;
  text += is_bounded ? fmt::format("{} certified optimal", report.certified)
                     : fmt::format("{} converged", report.converged);
  text += fmt::format("; score {}", fixed_point(report.score, 3));
  return fmt::format("{}{}.\n", text, is_bounded ? ", bound " + fixed_point(report.bound, 3) : "");
}

}  // namespace trellis
