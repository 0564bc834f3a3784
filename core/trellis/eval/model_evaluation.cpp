#include <trellis/eval/model_evaluation.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/interruption.hpp>
#include <trellis/model/document_tagger.hpp>
#include <trellis/model/read_ahead.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>

namespace trellis {

Predictions predict(const std::shared_ptr<const Model>& model, const Corpus& corpus,
                    const TagOptions& options, std::span<const std::string> rules) {
  Predictions predictions{{model->labels}};
  Tagger tagger(model);
  DocumentTagger documents(tagger, options, rules);
  const std::span sentences(corpus.sentences);
  const Expected expected(tagger, sentences);
  for (std::size_t first = 0, end = 1; first < sentences.size(); first = end++) {
    while (documents.needs_documents() && end < sentences.size() && !corpus.starts_file(end) &&
           !sentences[end].starts_document) {
      ++end;
    }
    allow_interruption();
    const auto document = sentences.subspan(first, end - first);
    for (const Tagging& tagging : documents.tag(document, corpus.locate(first, 0).file).taggings) {
      predictions.labelled.paths.push_back(tagging.labels);
      predictions.scores.push_back(tagging.score);
    }
  }
  if (documents.has_solver()) predictions.rules = documents.report();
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

std::string own_name(const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string describe_data(const Corpus& corpus) {
  constexpr std::size_t most_named = 8;
  std::string text;
  for (std::size_t index = 0; index < std::min(most_named, corpus.files.size()); ++index) {
    text += fmt::format("{}{}", index > 0 ? ", " : "", own_name(corpus.files[index].name));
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
