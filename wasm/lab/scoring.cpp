// Scores models and labels against gold.
#include <trellis/api/scoring.hpp>
#include <trellis/eval/reports.hpp>
#include <trellis/model/model_file.hpp>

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

val compare_files(const val& files, const val& gold, const val& given) {
  CompareRequest request;
  read_options(Fields(given, "the options"), request);
  std::vector<NamedModel> models;
  for (const auto& [name, bytes] : Fields(files, "the models").entries()) {
    models.push_back({name, load_model(read_bytes(bytes), name)});
  }
  Notices notices;
  const Comparison found =
      request.run(models, std::bind_front(corpus_of, gold), {.notice = notices.listener()});
  return report_of(comparison_json(found), comparison_text(found), "", notices);
}

}  // namespace

EMSCRIPTEN_BINDINGS(scoring) {
  expose<score_labels>("score");
  expose<evaluate_tagger>("evaluate");
  expose<compare_files>("compareModels");
}

}  // namespace trellis::wasm
