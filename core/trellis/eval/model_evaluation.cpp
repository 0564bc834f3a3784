#include <trellis/eval/model_evaluation.hpp>

#include <trellis/corpus/sentence_error.hpp>

namespace trellis {

Predictions predict(const std::shared_ptr<const Model>& model, const Corpus& corpus,
                    const TagOptions& options) {
  Predictions predictions{{model->labels}};
  Tagger tagger(model);
  Tagging tagging;
  for (const Sentence& sentence : corpus.sentences) {
    const Location where = corpus.locate(predictions.scores.size(), 0);
    at_sentence(where.file, sentence, [&] { tagger.tag(sentence, options, tagging); });
    predictions.labelled.paths.push_back(tagging.labels);
    predictions.scores.push_back(tagging.score);
  }
  return predictions;
}

Evaluation evaluate_model(const std::shared_ptr<const Model>& model, const Corpus& gold,
                          const TagOptions& tagging, EvaluationOptions options) {
  options.many_to_one |= !model->has_named_labels;
  if (!model->vocabulary.empty()) {
    options.knows_word = [&model](std::string_view word) {
      return model->vocabulary.contains(word);
    };
  }
  return evaluate(gold, predict(model, gold, tagging).labelled, options);
}

}  // namespace trellis
