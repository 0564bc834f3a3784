#include <trellis/train/cross_validation.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/transforms/split.hpp>
#include <trellis/text/text_table.hpp>
#include <trellis/train/trainer.hpp>

#include <cmath>
#include <utility>

namespace trellis {

std::vector<FoldScore> cross_validate(const Corpus& corpus, const TrainOptions& options, int folds,
                                      const std::function<void(const FoldScore&)>& on_fold,
                                      const Notice& notice) {
  if (folds < 2) throw Error("cross-validation needs at least 2 folds");
  const std::vector<Range> cuts = cut_folds(corpus, folds, notice);
  TrainOptions plain = options;
  plain.calibration = false;
  std::vector<FoldScore> scores;
  for (int fold = 0; fold < folds; ++fold) {
    Corpus rest = corpus;
    const Corpus held_out = take_sentences(rest, cuts[fold].begin, cuts[fold].end);
    Trainer trainer(std::move(rest), {}, plain, fold == 0 ? notice : Notice());
    while (trainer.step()) {
    }
    scores.push_back({.fold = fold + 1,
                      .sentences = held_out.sentences.size(),
                      .score = trainer.score(held_out),
                      .is_f1 = trainer.outline().has_spans()});
    if (on_fold) on_fold(scores.back());
  }
  return scores;
}

std::string cross_validation_text(const std::vector<FoldScore>& scores) {
  const auto count = static_cast<double>(scores.size());
  TextTable table("lr");
  table.add_row({"fold", "sentences", scores.at(0).is_f1 ? "F1" : "accuracy"});
  double mean = 0;
  for (const FoldScore& fold : scores) {
    table.add_row({fmt::to_string(fold.fold), fmt::to_string(fold.sentences), percent(fold.score)});
    mean += fold.score / count;
  }
  double variance = 0;
  for (const FoldScore& fold : scores) {
    variance += (fold.score - mean) * (fold.score - mean) / (count - 1);
  }
  table.add_row({"mean", "", percent(mean)});
  table.add_row({"standard deviation", "", percent(std::sqrt(variance))});
  return table.text();
}

}  // namespace trellis
