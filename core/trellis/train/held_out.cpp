#include <trellis/train/held_out.hpp>

#include <trellis/eval/model_evaluation.hpp>

#include <algorithm>
#include <utility>

namespace trellis {

Judge::Judge(const Corpus& gold, LabelSet labels, Unsaid unsaid)
    : labels_(std::move(labels)), unsaid_(std::move(unsaid)) {
  const Scheme scheme = scheme_of(gold, unsaid_.has_partial_labels ? is_partial_label : nullptr);
  gold_labels_ = LabelSet(scheme == Scheme::none ? labels_.scheme() : scheme);
}

Judge::Verdicts Judge::judge(const Sentence& sentence, const Tagging& tagging) {
  const auto is_unknown = [&](std::size_t token) {
    return unsaid_.has_partial_labels && is_partial_label(sentence.labels[token]);
  };
  Verdicts verdicts;
  if (labels_.scheme() == Scheme::none) {
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      if (is_unknown(token)) continue;
      verdicts.claims.push_back(
          {token, sentence.labels[token] == labels_.name(tagging.labels[token])});
    }
    verdicts.gold = verdicts.claims.size();
    return verdicts;
  }

  Path path;
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    path.push_back(gold_labels_.add(is_unknown(token) ? "O" : sentence.labels[token]));
  }
  std::vector<Span> gold;
  gold_labels_.find_spans(path, SpanMode::lenient, gold);
  verdicts.gold = gold.size();
  auto next = gold.begin();
  for (std::size_t index = 0; index < tagging.spans.size(); ++index) {
    const Span& span = tagging.spans[index];
    const std::string& type = labels_.type_name(span.type);
    while (next != gold.end() && next->begin < span.begin) ++next;
    const bool has_match = next != gold.end() && gold_labels_.type_name(next->type) == type;
    bool is_open = false;
    for (int token = span.begin; token < span.end; ++token) is_open |= is_unknown(token);
    if (is_open) {
      // The gold span within it may well have gone on through the unknown token.
      if (has_match && next->begin < span.end) --verdicts.gold;
    } else if (std::ranges::count(unsaid_.types, type) == 0) {
      verdicts.claims.push_back(
          {index, has_match && next->begin == span.begin && next->end == span.end});
    }
  }
  return verdicts;
}

double held_out_score(const std::shared_ptr<const Model>& model, const Corpus& gold,
                      const Unsaid& unsaid, bool constraints) {
  const TagOptions options{.scoring = {.constraints = constraints}};
  if (unsaid.is_nothing()) return headline_score(model, gold, options);
  Judge judge(gold, model->labels, unsaid);
  Tagger tagger(model);
  // Where each token is a claim, precision and recall are both the accuracy.
  SpanCounts counts;
  for (const Sentence& sentence : gold.sentences) {
    const Judge::Verdicts verdicts = judge.judge(sentence, tagger.tag(sentence, options));
    counts.gold += verdicts.gold;
    counts.predicted += verdicts.claims.size();
    counts.correct += std::ranges::count(verdicts.claims, true, &Judge::Verdict::is_right);
  }
  return counts.f1();
}

}  // namespace trellis
