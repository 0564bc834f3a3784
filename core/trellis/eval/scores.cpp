#include <trellis/eval/scores.hpp>

#include <vector>

namespace trellis {

double ratio(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

double SpanCounts::precision() const { return ratio(correct, predicted); }
double SpanCounts::recall() const { return ratio(correct, gold); }
double SpanCounts::f1() const { return ratio(2 * correct, gold + predicted); }

SpanCounts& SpanCounts::operator+=(const SpanCounts& other) {
  gold += other.gold;
  predicted += other.predicted;
  correct += other.correct;
  return *this;
}

void Scores::add(const LabelSet& labels, std::span<const int> gold, std::span<const int> predicted,
                 SpanMode mode) {
  ++sentences;
  tokens += gold.size();
  for (std::size_t token = 0; token < gold.size(); ++token) {
    correct_tokens += gold[token] == predicted[token] ? 1 : 0;
  }
  if (labels.scheme() == Scheme::none) return;
  std::vector<Span> gold_spans, predicted_spans;
  labels.find_spans(gold, mode, gold_spans);
  labels.find_spans(predicted, mode, predicted_spans);
  spans.gold += gold_spans.size();
  spans.predicted += predicted_spans.size();
  for_each_shared(gold_spans, predicted_spans, [this](const Span&) { ++spans.correct; });
}

Scores& Scores::operator+=(const Scores& other) {
  sentences += other.sentences;
  tokens += other.tokens;
  correct_tokens += other.correct_tokens;
  spans += other.spans;
  return *this;
}

double Scores::accuracy() const { return ratio(correct_tokens, tokens); }

double Scores::headline(Scheme scheme) const {
  return scheme == Scheme::none ? accuracy() : spans.f1();
}

}  // namespace trellis
