// Turning spans into IOB labels, in the form IOB2.
#include <trellis/base/format.hpp>
#include <trellis/exercises/named_sentence.hpp>

#include <algorithm>

namespace trellis::exercises {
namespace {

// The places of labels in name_labels().
double begin_label(int type) { return 1 + 2 * type; }
double inside_label(int type) { return 2 + 2 * type; }

/// The first blanks are the tokens' labels.
WorkedStep work_label(const NamedSentence& sentence, int token, const BlankValues& labels) {
  const auto span = std::ranges::find_if(
      sentence.spans, [token](const Span& one) { return one.begin <= token && token < one.end; });
  if (span == sentence.spans.end()) return {0, "it is outside every span"};
  const bool begins = token == span->begin;
  // A span that was opened with the wrong type goes on with it.
  const int before = begins ? 0 : static_cast<int>(labels[token - 1]);
  const int type = before > 0 ? (before - 1) / 2 : span->type;
  WorkedStep step{
      begins ? begin_label(type) : inside_label(type),
      fmt::format("it {} a span of type {}", begins ? "begins" : "continues", name_types()[type])};
  const bool has_neighbour =
      span != sentence.spans.begin() && span[-1].end == token && span[-1].type == type;
  if (has_neighbour) {
    step.slips.push_back({"joined-spans", inside_label(type),
                          "With I-, this word would continue the span before it, and two names "
                          "would be read as one."});
  } else if (begins) {
    step.slips.push_back({"inside-for-begin", inside_label(type),
                          "I- continues a span, but here there is none to continue."});
  } else {
    step.slips.push_back({"begin-for-inside", begin_label(type),
                          "B- would start a new span here, and cut the name in two."});
  }
  step.slips.push_back(
      {"outside", 0, "This word is within the brackets, so it is part of a span."});
  for (int other = 0; other < std::ssize(name_types()); ++other) {
    if (other == type) continue;
    step.slips.push_back({"wrong-type", begins ? begin_label(other) : inside_label(other),
                          "The prefix is right. Look at the span’s type again."});
  }
  return step;
}

std::string bracketed(const NamedSentence& sentence) {
  std::vector<std::string> words = sentence.words;
  for (const Span& span : sentence.spans) {
    words[span.begin].insert(0, fmt::format("[{} ", name_types()[span.type]));
    words[span.end - 1] += ']';
  }
  return joined(words, " ");
}

}  // namespace

std::optional<Exercise> draw_iob(Random& random) {
  const NamedSentence sentence = draw_named_sentence(random, true);
  const auto has_length = [&](int length) {
    return std::ranges::any_of(sentence.spans,
                               [=](const Span& span) { return span.end - span.begin == length; });
  };
  const std::size_t tokens = sentence.words.size();
  if (!has_length(1) || !has_length(3) || tokens > 15) return {};

  Exercise exercise{
      .title = "Turn spans into IOB labels",
      .task = {"The brackets mark spans: the names of people (PER), places (LOC) and organisations "
               "(ORG). Give each token a label. The first token of every span gets B- and the "
               "type, its other tokens get I- and the type, and all the rest get O. This form of "
               "IOB is also called IOB2, or BIO.",
               "Then suppose that labels had only the type, with no B- or I-. How many spans would "
               "a reader of those labels find?"},
      .given = {{.caption = "The sentence", .rows = {{"spans", {{bracketed(sentence)}}}}}}};
  LabelSet labels = name_labels();
  const Path path = spell_names(labels, sentence.spans, tokens);
  const std::vector<std::string> choices = labels.names_of(Path{0, 1, 2, 3, 4, 5, 6});
  ExerciseTable table{"The labels"};
  for (int token = 0; token < std::ssize(path); ++token) {
    const int blank = exercise.add(
        {.id = fmt::format("token-{}", token + 1),
         .name = fmt::format("Token {}, “{}”", token + 1, sentence.words[token]),
         .type = Blank::Type::choice,
         .choices = choices,
         .key = static_cast<double>(path[token]),
         .work = [=](const BlankValues& earlier) { return work_label(sentence, token, earlier); }});
    table.rows.push_back(question(sentence.words[token], blank));
  }

  LabelSet bare(Scheme::io);
  const Path bare_path = spell_names(bare, sentence.spans, tokens);
  std::vector<Span> found;
  bare.find_spans(bare_path, SpanMode::lenient, found);
  const WorkedStep step{
      static_cast<double>(found.size()),
      fmt::format("two of the {} spans run together", sentence.spans.size()),
      {{"kept-apart", static_cast<double>(sentence.spans.size()),
        "That is how many there are. Without B-, could a reader see where each one ends?"}}};
  const int count = exercise.add({.id = "bare-spans",
                                  .name = "Spans found without B- and I-",
                                  .type = Blank::Type::integer,
                                  .key = step.value,
                                  .work = fixed_step(step)});
  exercise.asked = {table,
                    {.caption = "Without B- and I-", .rows = {question("Spans found", count)}}};
  exercise.point =
      "Two names of the same type stand side by side, and only the B- on the second keeps them "
      "apart. That is what the prefix is for.";
  return exercise;
}

}  // namespace trellis::exercises
