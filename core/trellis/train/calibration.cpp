// Temperature scaling (Guo et al. 2017). A model is surer of its training data than it should be
// of new text. Dividing its scores by a temperature T > 1 softens the probabilities, and leaves the
// best path as it was, unless each step has a softmax of its own, as in a MEMM. T is chosen on
// held-out sentences, so that the claims which the model holds more likely than not are right as
// often as it says:
//
//     excess(T) = weighted sum over those claims of (confidence - [the claim is right]) = 0
//
// The usual log loss leaves just these too sure, to do better on claims that nobody would trust.
// A few sentences say little, so some imagined claims hold T near its typical value.
#include <trellis/train/calibration.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

constexpr std::size_t tokens_in_fold = 4000;

// Claims that are all but sure are so many that they would drown out the doubtful ones.
float weight_of(float confidence) {
  if (confidence < 0.5F) return 0;
  return confidence > 0.95F ? 0.25F : 1;
}

}  // namespace

void Calibration::add(Model model, const Corpus& held_out, const Unsaid& unsaid, double growth) {
  constexpr std::size_t most_tokens = 12'000;
  // More data makes a model a little surer than it makes it right.
  const double offset = std::pow(growth, -0.08);
  Judge judge(held_out, model.labels, unsaid);
  Tagger tagger(std::make_shared<Model>(std::move(model)));
  const std::size_t stride = 1 + held_out.token_count() / most_tokens;
  Tagging tagging;
  for (std::size_t index = 0; index < held_out.sentences.size(); index += stride) {
    const Sentence& sentence = held_out.sentences[index];
    tagger.tag(sentence, {}, tagging);
    const std::vector<Judge::Verdict> claims = judge.judge(sentence, tagging).claims;
    if (claims.empty()) continue;
    const Lattice scores = tagger.encode(sentence);
    for (std::size_t trial = 0; trial < excess_.size(); ++trial) {
      tagger.take_scores(scores,
                         static_cast<float>(typical_ * offset * std::exp(log_factor(trial))));
      tagger.complete(true, tagging);
      const std::vector<float>& confidences =
          tagger.model().has_spans() ? tagging.span_confidences : tagging.token_confidences;
      for (const auto [claim, is_right] : claims) {
        const float confidence = confidences[claim];
        excess_[trial] += weight_of(confidence) * (confidence - (is_right ? 1.0F : 0.0F));
      }
    }
  }
}

float Calibration::temperature() const {
  // Each imagined claim loses half a unit of confidence for each unit of log T.
  constexpr double imagined_claims = 50;
  const auto excess = [&](std::size_t trial) {
    return excess_[trial] - 0.5 * imagined_claims * log_factor(trial);
  };
  std::size_t above = 1;
  while (above + 1 < excess_.size() && excess(above) > 0) ++above;
  const double fall = excess(above - 1) - excess(above);
  const double share = fall > 0 ? std::clamp(excess(above - 1) / fall, 0.0, 1.0) : 1;
  return typical_ * static_cast<float>(std::exp(log_factor(above - 1) + share * step));
}

int calibration_folds(const Corpus& corpus, bool is_cheap) {
  if (corpus.sentences.size() < 10) return 0;
  return corpus.token_count() <= 2 * tokens_in_fold && is_cheap ? 2 : 1;
}

// The corpus is cut into ten stretches, which the two samples take in turn.
Corpus calibration_fold(const Corpus& corpus, int number) {
  const std::size_t size = corpus.sentences.size();
  const std::size_t stride = 1 + corpus.token_count() / (2 * tokens_in_fold);
  Corpus fold{.layout = corpus.layout, .scheme = corpus.scheme};
  for (std::size_t index = 0; index < size; index += stride) {
    if ((index * 10 / size + number) % 2 == 0) fold.sentences.push_back(corpus.sentences[index]);
  }
  return fold;
}

}  // namespace trellis
