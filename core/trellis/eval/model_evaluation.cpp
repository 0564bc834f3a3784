#include <trellis/eval/model_evaluation.hpp>

#include <trellis/corpus/sentence_error.hpp>
#include <trellis/eval/text_table.hpp>

#include <algorithm>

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

double headline_score(const std::shared_ptr<const Model>& model, const Corpus& gold,
                      const TagOptions& tagging) {
  const Evaluation result =
      evaluate(gold, predict(model, gold, tagging).labelled,
               {.many_to_one = !model->has_named_labels, .only_scores = true});
  return result.scores.headline(result.scheme);
}

// Only the files' own names: a model travels, and the folders of its maker should not.
std::string describe_data(const Corpus& corpus) {
  constexpr std::size_t most_named = 8;
  std::string text;
  for (std::size_t index = 0; index < std::min(most_named, corpus.files.size()); ++index) {
    const std::string& path = corpus.files[index].name;
    text += concat(index > 0 ? ", " : "", path.substr(path.find_last_of("/\\") + 1));
  }
  if (corpus.files.size() > most_named) text += " and more";
  return concat(text, text.empty() ? "" : ": ", counted(corpus.sentences.size(), "sentence"), ", ",
                counted(corpus.token_count(), "token"));
}

std::string describe_score(const Model& model, double score, const Corpus& gold) {
  return concat(percent(score), model.has_spans() ? " F1 on " : "% accuracy on ",
                describe_data(gold));
}

}  // namespace trellis
