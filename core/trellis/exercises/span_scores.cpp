// Precision, recall and F1 of a tagger that gets some spans nearly right.
#include <trellis/base/format.hpp>
#include <trellis/eval/scores.hpp>
#include <trellis/exercises/named_sentence.hpp>

#include <algorithm>
#include <cmath>

namespace trellis::exercises {
namespace {

/// The blanks, in their order.
enum ScoreBlank : std::uint8_t {
  gold_spans,
  predicted_spans,
  correct_spans,
  span_precision,
  span_recall,
  span_f1,
  right_tokens,
  token_accuracy
};

/// The gold spans, with some of them cut short, split, given another type or missed.
std::vector<Span> draw_predictions(Random& random, std::span<const Span> gold) {
  std::vector<Span> predicted;
  for (Span span : gold) {
    const std::size_t fate = random.below(8);
    const bool is_long = span.end - span.begin > 1;
    if (fate == 0) continue;
    if (fate == 1) span.type = (span.type + 1) % static_cast<int>(name_types().size());
    if (fate == 2 && is_long) --span.end;
    if (fate == 3 && is_long) {
      predicted.push_back({span.begin, span.begin + 1, span.type});
      span.begin = span.end - 1;
    }
    predicted.push_back(span);
  }
  return predicted;
}

/// The counts that the usual slips lead to.
struct NearMisses {
  void add(std::span<const Span> gold, std::span<const Span> predicted) {
    for (const Span& span : gold) gold_tokens += span.end - span.begin;
    for (const Span& span : predicted) {
      predicted_tokens += span.end - span.begin;
      for (const Span& other : gold) {
        if (span.begin == other.begin && span.end == other.end) ++with_same_ends;
        if (span.type == other.type && span.begin < other.end && other.begin < span.end) {
          ++overlapping;
        }
      }
    }
  }

  double gold_tokens = 0;
  double predicted_tokens = 0;
  double with_same_ends = 0;
  double overlapping = 0;  ///< And of the same type.
};

/// Whether F1 and the ordinary mean of precision and recall differ when rounded to two digits. It
/// works in whole numbers, so that no platform's rounding decides.
bool are_means_apart(const SpanCounts& spans) {
  const std::size_t sum = spans.gold + spans.predicted;
  const std::size_t product = spans.gold * spans.predicted;
  const std::size_t f1_with_half_up = (400 * spans.correct + sum) / (2 * sum);
  const std::size_t mean_with_half_down = (100 * spans.correct * sum + product - 1) / (2 * product);
  return f1_with_half_up < mean_with_half_down;
}

WorkedStep work_count(std::size_t count, std::string working, std::vector<Slip> slips) {
  return {static_cast<double>(count), std::move(working), std::move(slips)};
}

WorkedStep work_ratio(double part, double whole, std::vector<Slip> slips) {
  return {part / whole, fmt::format("{} / {}", decimal(part), decimal(whole)), std::move(slips)};
}

WorkedStep work_f1(const BlankValues& values) {
  const double precision = values[span_precision];
  const double recall = values[span_recall];
  return {2 * precision * recall / (precision + recall),
          fmt::format("2 × {0} × {1} / ({0} + {1})", decimal(precision), decimal(recall)),
          {{"plain-mean", (precision + recall) / 2,
            "That is the ordinary mean. F1 is the harmonic mean, 2PR / (P + R)."},
           {"no-two", precision * recall / (precision + recall),
            "You left out the 2 in 2PR / (P + R)."}}};
}

void add_score_blanks(const Scores& scores, const NearMisses& near, Exercise& exercise) {
  using Type = Blank::Type;
  const auto ask = [&](std::string id, const std::string& name, Type type, double key,
                       std::function<WorkedStep(const BlankValues&)> work) {
    exercise.asked.back().rows.push_back(
        question(name, exercise.add({std::move(id), name, type, {}, key, std::move(work)})));
  };
  const auto ask_count = [&](std::string id, const std::string& name, const WorkedStep& step) {
    ask(std::move(id), name, Type::integer, step.value, fixed_step(step));
  };
  constexpr std::string_view counted_tokens =
      "You counted tokens. A span is a B- label together with the I- labels after it.";
  const SpanCounts& spans = scores.spans;

  exercise.asked.push_back({"Counts of spans"});
  ask_count("gold", "Gold spans",
            work_count(spans.gold, "one for each gold B-",
                       {{"counted-tokens", near.gold_tokens, counted_tokens}}));
  ask_count("predicted", "Predicted spans",
            work_count(spans.predicted, "one for each predicted B-",
                       {{"counted-tokens", near.predicted_tokens, counted_tokens}}));
  ask_count("correct", "Correct spans",
            work_count(spans.correct, "those with the same type and the same two ends in both",
                       {{"partial-match", near.overlapping,
                         "You counted spans that only overlap. Both ends must be right."},
                        {"ignored-type", near.with_same_ends,
                         "You counted a span of the wrong type. The type must be right too."}}));

  exercise.asked.push_back({"Scores of spans"});
  ask("precision", "Precision", Type::score, spans.precision(), [](const BlankValues& values) {
    return work_ratio(values[correct_spans], values[predicted_spans],
                      {{"swapped", values[correct_spans] / values[gold_spans],
                        "That is recall. Precision asks how many predicted spans are correct."}});
  });
  ask("recall", "Recall", Type::score, spans.recall(), [](const BlankValues& values) {
    return work_ratio(values[correct_spans], values[gold_spans],
                      {{"swapped", values[correct_spans] / values[predicted_spans],
                        "That is precision. Recall asks how many gold spans were found."}});
  });
  ask("f1", "F1", Type::score, spans.f1(), work_f1);

  exercise.asked.push_back({fmt::format("All {} tokens", scores.tokens)});
  const std::size_t wrong = scores.tokens - scores.correct_tokens;
  const auto tokens = static_cast<double>(scores.tokens);
  ask_count("right-tokens", "Tokens with the right label",
            work_count(scores.correct_tokens, fmt::format("{} − {}", scores.tokens, wrong),
                       {{"ignored-outside", near.gold_tokens - static_cast<double>(wrong),
                         "You left out the tokens that are O. Accuracy counts every token."}}));
  ask("accuracy", "Accuracy", Type::score, scores.accuracy(),
      [tokens](const BlankValues& values) { return work_ratio(values[right_tokens], tokens, {}); });
}

}  // namespace

std::optional<Exercise> draw_scores(Random& random) {
  Exercise exercise;
  LabelSet labels = name_labels();
  Scores scores;
  NearMisses near;
  for (int number = 1; number <= 2; ++number) {
    const NamedSentence sentence = draw_named_sentence(random, false);
    const std::vector<Span> predicted = draw_predictions(random, sentence.spans);
    const Path gold = spell_names(labels, sentence.spans, sentence.words.size());
    const Path guess = spell_names(labels, predicted, sentence.words.size());
    scores.add(labels, gold, guess);
    near.add(sentence.spans, predicted);
    ExerciseTable table{fmt::format("Sentence {}", number), {"gold", "predicted"}};
    for (std::size_t token = 0; token < gold.size(); ++token) {
      table.rows.push_back(
          {sentence.words[token], {{labels.name(gold[token])}, {labels.name(guess[token])}}});
    }
    exercise.given.push_back(std::move(table));
  }
  const SpanCounts& spans = scores.spans;
  const auto correct = static_cast<double>(spans.correct);
  const bool has_near_misses = near.overlapping > correct && near.with_same_ends > correct &&
                               near.overlapping != near.with_same_ends;
  if (spans.correct < 2 || !has_near_misses || !are_means_apart(spans)) return {};
  if (scores.accuracy() - spans.f1() < 0.1517) return {};

  add_score_blanks(scores, near, exercise);
  exercise.title = "Compute precision, recall and F1";
  exercise.task = {
      "A tagger has labelled two sentences, and gold is what it should have said. A span begins at "
      "a B- label, and takes in the I- labels after it. A predicted span is correct only if gold "
      "has one with the same type and the same two ends.",
      "Score both sentences together. Precision (P) is the share of predicted spans that are "
      "correct, and recall (R) is the share of gold spans that were found. F1 is their harmonic "
      "mean. Accuracy is the share of tokens whose label is right."};
  exercise.point = fmt::format(
      "Accuracy is {:.0f}%, but F1 is only {:.0f}%. Accuracy is flattered by the many easy O "
      "labels. And a span that is nearly right earns nothing: it lowers both precision and recall.",
      100 * scores.accuracy(), 100 * spans.f1());
  return exercise;
}

}  // namespace trellis::exercises
