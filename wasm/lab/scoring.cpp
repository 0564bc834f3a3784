// Scores models and labels against gold.
#include <trellis/api/scoring.hpp>
#include <trellis/eval/reports.hpp>

#include <functional>

#include "../declared_options.hpp"
#include "corpora.hpp"

namespace trellis::wasm {
namespace {

/// `run` makes the evaluation, from the options and the ReadOptions to start from.
template <typename Request>
val evaluation_report(const val& given, const auto& run) {
  // Here a list of errors is in nobody's way, so there is one unless the user says otherwise.
  Request request{.scoring = {.errors = Scoring::default_errors}};
  read_options(Fields(given, "the options"), request);
  Notices notices;
  const Evaluation found = run(request, ReadOptions{.notice = notices.listener()});
  const ConfusionScale scale = request.scoring.scale();
  return report_of(evaluation_json(found, scale), evaluation_text(found),
                   confusion_svg(found.confusion, scale), notices);
}

val score_labels(const val& gold, const val& predicted, const val& given) {
  return evaluation_report<ScoreRequest>(given, [&](const auto& request, const auto& reading) {
    return request.run(std::bind_front(corpus_of, gold), std::bind_front(corpus_of, predicted),
                       reading);
  });
}

val evaluate_tagger(Tagger& tagger, const val& gold, const val& given) {
  return evaluation_report<EvalRequest>(given, [&](const auto& request, const auto& reading) {
    return request.run(tagger.shared_model(), std::bind_front(corpus_of, gold), reading);
  });
}

}  // namespace

EMSCRIPTEN_BINDINGS(scoring) {
  expose<score_labels>("score");
  expose<evaluate_tagger>("evaluate");
}

}  // namespace trellis::wasm
