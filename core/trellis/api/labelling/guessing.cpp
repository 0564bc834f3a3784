#include <trellis/api/labelling/guessing.hpp>

#include <algorithm>
#include <cmath>

namespace trellis {
namespace {

double disagreement_with(const Example& example, const Path& guessed, Tagger& tagger) {
  const int known = tagger.lattice().labels();
  LabelSet labels = tagger.model().labels;
  const std::vector<int> given = spell_marks(example, labels);
  float widest = 0;
  for (std::size_t token = 0; token < given.size(); ++token) {
    const float* marginals = tagger.marginals().at(static_cast<int>(token));
    const float of_given = given[token] < known ? marginals[given[token]] : 0;
    widest = std::max(widest, marginals[guessed[token]] - of_given);
  }
  return widest;
}

}  // namespace

Guess guess_example(Tagger& tagger, const Example& example) {
  if (example.tokens.empty()) return {};
  const Model& model = tagger.model();
  const Tagging tagging = tagger.tag(sentence_of_example(example), {.confidence = true});
  Guess guess{.marks = marks_of_path(example.tokens, tagging.labels, model.labels)};
  if (tagging.token_confidences.empty()) return guess;
  const std::vector<float>& confidences =
      model.has_spans() ? tagging.span_confidences : tagging.token_confidences;
  for (std::size_t mark = 0; mark < guess.marks.size(); ++mark) {
    if (!std::isnan(confidences[mark])) guess.marks[mark].confidence = confidences[mark];
  }
  guess.doubt = std::max(0.0, 1 - std::exp(tagging.score - tagger.marginals().log_partition()));
  if (example.is_labelled) guess.disagreement = disagreement_with(example, tagging.labels, tagger);
  return guess;
}

}  // namespace trellis
