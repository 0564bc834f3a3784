#include <trellis/eval/reports.hpp>

#include <trellis/text/text_table.hpp>

namespace trellis {

std::string rule_text(const RuleReport& report) {
  std::string text;
  if (report.factors > 0) {
    text = concat("The rules add ", counted(report.factors, "factor"), ". Viterbi's labels break ",
                  report.broken_before, "; the result breaks ", report.broken_after, ", with ",
                  counted(report.changed_labels, "label"), " changed.\n");
  }
  text += concat(solver_names[report.solver], ": ", counted(report.problems, "problem"), ", ");
  if (report.solver != Solver::ilp) text += concat(counted(report.iterations, "iteration"), ", ");
  const bool is_bounded = report.solver == Solver::ilp || report.solver == Solver::dual;
  text += is_bounded ? concat(report.certified, " certified optimal")
                     : concat(report.converged, " converged");
  text += concat("; score ", fixed_point(report.score, 3));
  return concat(text, is_bounded ? ", bound " + fixed_point(report.bound, 3) : "", ".\n");
}

}  // namespace trellis
