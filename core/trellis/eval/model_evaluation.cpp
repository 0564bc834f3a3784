#include <trellis/eval/model_evaluation.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/model/rule_tagger.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>

namespace trellis {
namespace {

// Each file begins a document.
std::size_t end_of_document(const Corpus& corpus, std::size_t first) {
  std::size_t end = first + 1;
  while (end < corpus.sentences.size() && !corpus.sentences[end].starts_document &&
         std::ranges::count(corpus.files, end, &Corpus::File::end) == 0) {
    ++end;
  }
  return end;
}

void predict_under_rules(RuleTagger tagger, const Corpus& corpus, Predictions& predictions) {
  for (std::size_t first = 0, end = 0; first < corpus.sentences.size(); first = end) {
    end = tagger.needs_documents() ? end_of_document(corpus, first) : first + 1;
    RuledDocument document = tagger.tag(std::span(corpus.sentences).subspan(first, end - first),
                                        corpus.locate(first, 0).file);
    for (Tagging& tagging : document.taggings) {
      predictions.labelled.paths.push_back(std::move(tagging.labels));
      predictions.scores.push_back(tagging.score);
    }
  }
  predictions.rules = tagger.report();
}

}  // namespace

Predictions predict(const std::shared_ptr<const Model>& model, const Corpus& corpus,
                    const TagOptions& options, std::span<const std::string> rules) {
  Predictions predictions{{model->labels}};
  Tagger tagger(model);
  if (needs_rule_tagger(options, rules)) {
    predict_under_rules({tagger, options, rules}, corpus, predictions);
    return predictions;
  }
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
                          const TagOptions& tagging, EvaluationOptions options,
                          std::span<const std::string> rules) {
  options.many_to_one |= !model->has_named_labels;
  if (!model->vocabulary.empty()) {
    options.knows_word = [&model](std::string_view word) {
      return model->vocabulary.contains(word);
    };
  }
  const Predictions predictions = predict(model, gold, tagging, rules);
  Evaluation evaluation = evaluate(gold, predictions.labelled, options);
  evaluation.rules = predictions.rules;
  return evaluation;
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
    text += fmt::format("{}{}", index > 0 ? ", " : "", path.substr(path.find_last_of("/\\") + 1));
  }
  if (corpus.files.size() > most_named) text += " and more";
  return fmt::format("{}{}{}, {}", text, text.empty() ? "" : ": ",
                     counted(corpus.sentences.size(), "sentence"),
                     counted(corpus.token_count(), "token"));
}

std::string describe_score(const Model& model, double score, const Corpus& gold) {
  return fmt::format("{}{}{}", percent(score), model.has_spans() ? " F1 on " : "% accuracy on ",
                     describe_data(gold));
}

}  // namespace trellis
