// Estimating an HMM from four labelled sentences, by relative frequency.
#include <trellis/base/format.hpp>
#include <trellis/exercises/kinds.hpp>
#include <trellis/train/blackboard.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <numeric>
#include <utility>

namespace trellis::exercises {
namespace {

enum PartOfSpeech : std::uint8_t { determiner, noun, verb, sentence_edge };
constexpr int parts_of_speech = 3;
constexpr std::array<std::string_view, 4> part_names{"Det", "Noun", "Verb", "end"};

constexpr std::string_view sentence_shapes[] = {"NV",   "DNV",   "NVN", "DNVN",
                                                "NVDN", "DNVDN", "VDN", "VN"};
/// Two determiners, two nouns, two verbs, and a word that is both a noun and a verb.
constexpr std::string_view vocabularies[] = {
    "the some people students see like police", "the some bears cooks eat like fish",
    "the some farmers plants need like water", "the some owners shops need find staff"};
constexpr int vocabulary_size = 7;
constexpr int ambiguous_word = 6;
/// The labels and words whose emissions are asked for.
constexpr std::array<std::pair<int, int>, 4> asked_emissions{
    {{determiner, 0}, {noun, 2}, {noun, ambiguous_word}, {verb, ambiguous_word}}};

struct CountedSentence {
  Path labels;
  std::vector<int> words;
};

/// With `is_asked`, it has only the emissions that the exercise asks for.
CountedSentence draw_counted_sentence(Random& random, bool is_asked) {
  CountedSentence sentence;
  for (const char letter : draw_one(random, sentence_shapes)) {
    const int label = letter == 'D' ? determiner : letter == 'N' ? noun : verb;
    const int drawn = static_cast<int>(random.below(label == determiner ? 2 : 3));
    const bool is_ambiguous = drawn == 2 || (is_asked && label == verb);
    sentence.labels.push_back(label);
    sentence.words.push_back(is_ambiguous ? ambiguous_word : 2 * label + (is_asked ? 0 : drawn));
  }
  return sentence;
}

/// The library's estimate. When each word is joined to its label, only one path is possible, and a
/// step of Baum-Welch is plain counting.
class Estimate {
 public:
  explicit Estimate(std::span<const CountedSentence> corpus) {
    const Blackboard::Row zeros(parts_of_speech);
    board_ = {zeros, std::vector(parts_of_speech, zeros), {}, zeros};
    for (int label = 0; label < parts_of_speech; ++label) {
      auto& row = board_.emissions.emplace_back(pair_of(parts_of_speech, 0), minus_infinity);
      std::fill_n(row.begin() + pair_of(label, 0), vocabulary_size, 0);
    }
    std::vector<std::vector<int>> sentences;
    for (const auto& [labels, words] : corpus) {
      std::ranges::transform(labels, words, std::back_inserter(sentences.emplace_back()), pair_of);
    }
    board_.reestimate(sentences);
  }

  double step(int from, int to) const {
    if (from == sentence_edge) return std::exp(board_.start[to]);
    return std::exp(to == sentence_edge ? board_.stop[from] : board_.transitions[from][to]);
  }
  double emission(int label, int word) const {
    return std::exp(board_.emissions[label][pair_of(label, word)]);
  }

 private:
  static int pair_of(int label, int word) { return label * vocabulary_size + word; }

  Blackboard board_;
};

/// Calls visit(from, to) on each step of a path, the start and the end included.
void for_each_step(const Path& path, const std::function<void(int, int)>& visit) {
  int from = sentence_edge;
  for (const int label : path) visit(std::exchange(from, label), label);
  visit(from, sentence_edge);
}

/// What a student counts, for the working.
struct Tallies {
  explicit Tallies(std::span<const CountedSentence> corpus) {
    for (const CountedSentence& sentence : corpus) {
      for_each_step(sentence.labels, [this](int from, int to) {
        ++steps[from][to];
        ++labels[from];
      });
      for (std::size_t token = 0; token < sentence.words.size(); ++token) {
        ++emissions[sentence.labels[token]][sentence.words[token]];
        ++words[sentence.words[token]];
        ++tokens;
      }
    }
  }

  std::array<std::array<double, 4>, 4> steps{};
  std::array<double, 4> labels{};  ///< The last counts the sentences.
  std::array<std::array<double, vocabulary_size>, parts_of_speech> emissions{};
  std::array<double, vocabulary_size> words{};
  double tokens = 0;
};

WorkedStep work_share(double count, double total, double tokens, std::vector<Slip> slips) {
  slips.push_back({"all-tokens", count / tokens,
                   "You divided by the number of all tokens. Divide by the count of what the "
                   "probability is conditioned on."});
  slips.push_back({"not-divided", count, "That is the count. Divide it, to get a probability."});
  return {count / total, fmt::format("{} / {}", decimal(count), decimal(total)), std::move(slips)};
}

/// The first blanks are the labels' counts, in their order.
WorkedStep work_step_share(const Tallies& tallies, int from, int to, const BlankValues& counts) {
  const double count = tallies.steps[from][to];
  if (from == sentence_edge) {
    return work_share(count, tallies.labels[from], tallies.tokens,
                      {{"wrong-condition", count / counts[to],
                        "You divided by the label’s count. Divide by the number of sentences."}});
  }
  std::vector<Slip> slips;
  if (to != sentence_edge) {
    slips = {{"no-end", count / (counts[from] - tallies.steps[from][sentence_edge]),
              "You left out the times that this row’s label ends a sentence. They count too."},
             {"wrong-condition", count / counts[to],
              "You divided by the count of the column’s label. Divide by that of the row’s."},
             {"transposed", tallies.steps[to][from] / counts[from],
              "You counted the pair in the wrong order. The row’s label comes first."}};
  }
  return work_share(count, counts[from], tallies.tokens, std::move(slips));
}

class CountingSheet {
 public:
  CountingSheet(std::span<const CountedSentence> corpus, std::vector<std::string> words)
      : tallies_(corpus), estimate_(corpus), words_(std::move(words)) {
    ExerciseTable& table = exercise_.given.emplace_back(ExerciseTable{"The corpus"});
    for (const CountedSentence& sentence : corpus) {
      table.rows.push_back({fmt::format("{}", table.rows.size() + 1), {{text_of(sentence)}}});
    }
  }

  /// The counts must all differ, so that dividing by the wrong one shows.
  bool is_clear() const {
    const auto& counts = tallies_.labels;
    const auto is_seen = [this](const auto& asked) {
      return tallies_.emissions[asked.first][asked.second] > 0;
    };
    const double ambiguous = tallies_.words[ambiguous_word];
    return counts[determiner] > 1 && counts[determiner] != counts[noun] &&
           counts[determiner] != counts[verb] && counts[noun] != counts[verb] &&
           ambiguous != counts[noun] && ambiguous != counts[verb] &&
           std::ranges::all_of(asked_emissions, is_seen) &&
           tallies_.emissions[noun][ambiguous_word] * counts[verb] !=
               tallies_.emissions[verb][ambiguous_word] * counts[noun];
  }

  std::vector<std::string> unseen_steps(const CountedSentence& sentence) const {
    std::vector<std::string> unseen;
    for_each_step(sentence.labels, [&](int from, int to) {
      if (tallies_.steps[from][to] == 0) unseen.push_back(step_name(from, to));
    });
    return unseen;
  }

  Exercise finish(const CountedSentence& fresh) && {
    add_counts();
    add_steps("Start: P(first label)", {sentence_edge});
    add_steps("Transitions: P(label | label before)", {determiner, noun, verb});
    add_emissions();
    add_fresh_sentence(fresh);
    exercise_.title = "Estimate an HMM by counting";
    exercise_.task = {
        "Estimate a hidden Markov model (HMM) from this corpus, in which each word has its label "
        "after a slash. Each probability is a relative frequency, with no smoothing: how often "
        "the thing happened, over how often it could have.",
        "Each label is followed by another or by the end of its sentence, so each row of "
        "transitions sums to 1. Last, use your model to find the probability of a new sentence "
        "with its labels."};
    exercise_.point = fmt::format(
        "The new sentence follows the same grammar, yet its probability is 0, because {} is 0: "
        "four sentences happen not to show it. That is why HMMs are smoothed.",
        unseen_steps(fresh)[0]);
    return std::move(exercise_);
  }

 private:
  static std::string step_name(int from, int to) {
    return fmt::format("P({} | {})", part_names[to],
                       from == sentence_edge ? "start" : part_names[from]);
  }

  std::string text_of(const CountedSentence& sentence) const {
    std::vector<std::string> tokens(sentence.words.size());
    std::ranges::transform(
        sentence.words, sentence.labels, tokens.begin(),
        [&](int word, int label) { return fmt::format("{}/{}", words_[word], part_names[label]); });
    return joined(tokens, " ");
  }

  void add_counts() {
    ExerciseTable table{"How often each label occurs", {"Det", "Noun", "Verb"}, {{"count"}}};
    for (int label = 0; label < parts_of_speech; ++label) {
      const auto& emitted = tallies_.emissions[label];
      std::vector<std::string> terms;
      for (int word = 0; word < vocabulary_size; ++word) {
        if (emitted[word] > 0)
          terms.push_back(decimal(emitted[word]) + " of “" + words_[word] + "”");
      }
      const WorkedStep step{tallies_.labels[label],
                            joined(terms, " + "),
                            {{"distinct-words", static_cast<double>(terms.size()),
                              "You counted different words. Count every occurrence."}}};
      const int blank = exercise_.add({.id = fmt::format("count-{}", part_names[label]),
                                       .name = fmt::format("Count of {}", part_names[label]),
                                       .type = Blank::Type::integer,
                                       .key = step.value,
                                       .work = fixed_step(step)});
      table.rows[0].cells.push_back({.blank = blank});
    }
    exercise_.asked.push_back(std::move(table));
  }

  void add_steps(std::string caption, std::initializer_list<int> rows) {
    const bool is_start = *rows.begin() == sentence_edge;
    const int columns = is_start ? parts_of_speech : parts_of_speech + 1;
    ExerciseTable table{std::move(caption), {part_names.begin(), part_names.begin() + columns}};
    for (const int from : rows) {
      table.rows.push_back({is_start ? "start" : fmt::format("after {}", part_names[from])});
      for (int to = 0; to < columns; ++to) {
        step_blanks_[from][to] = exercise_.add(
            {.id = fmt::format("{}-{}", is_start ? "start" : part_names[from], part_names[to]),
             .name = step_name(from, to),
             .key = estimate_.step(from, to),
             .work = [=, tallies = tallies_](const BlankValues& counts) {
               return work_step_share(tallies, from, to, counts);
             }});
        table.rows.back().cells.push_back({.blank = step_blanks_[from][to]});
      }
    }
    exercise_.asked.push_back(std::move(table));
  }

  void add_emissions() {
    ExerciseTable table{"Some emissions: P(word | label)"};
    for (const auto& asked : asked_emissions) {
      const int label = asked.first;
      const int word = asked.second;
      const std::string name = fmt::format("P({} | {})", words_[word], part_names[label]);
      const auto work = [=, tallies = tallies_](const BlankValues& counts) {
        const double count = tallies.emissions[label][word];
        return work_share(count, counts[label], tallies.tokens,
                          {{"label-given-word", count / tallies.words[word],
                            "That is P(label | word). An HMM emits the word from the label, so "
                            "divide by the label’s count."}});
      };
      emission_blanks_[label][word] =
          exercise_.add({.id = fmt::format("emit-{}-{}", part_names[label], words_[word]),
                         .name = name,
                         .key = estimate_.emission(label, word),
                         .work = work});
      table.rows.push_back(question(name, emission_blanks_[label][word]));
    }
    exercise_.asked.push_back(std::move(table));
  }

  void add_fresh_sentence(const CountedSentence& fresh) {
    std::vector<int> factors;
    for_each_step(fresh.labels, [&, token = 0](int from, int to) mutable {
      factors.push_back(step_blanks_[from][to]);
      if (to != sentence_edge) factors.push_back(emission_blanks_[to][fresh.words[token++]]);
    });
    const auto work = [factors](const BlankValues& values) -> WorkedStep {
      std::vector<double> numbers;
      double without_zeros = 1;
      for (const int blank : factors) {
        if (numbers.emplace_back(values[blank]) != 0) without_zeros *= values[blank];
      }
      return {std::reduce(numbers.begin(), numbers.end(), 1.0, std::multiplies()),
              product_text(numbers),
              {{"skipped-factor", without_zeros,
                "You left out a factor. The start, each transition and the end all count."}}};
    };
    const std::string name = fmt::format("P({})", text_of(fresh));
    const int blank = exercise_.add(
        {.id = "new-sentence", .name = name, .key = work(exercise_.keys()).value, .work = work});
    exercise_.asked.push_back({.caption = "A new sentence", .rows = {question(name, blank)}});
  }

  Tallies tallies_;
  Estimate estimate_;
  std::vector<std::string> words_;
  Exercise exercise_;
  std::array<std::array<int, 4>, 4> step_blanks_{};
  std::array<std::array<int, vocabulary_size>, parts_of_speech> emission_blanks_{};
};

}  // namespace

std::optional<Exercise> draw_hmm_counts(Random& random) {
  std::vector<std::string> words = words_in(draw_one(random, vocabularies));
  std::array<CountedSentence, 4> corpus;
  for (CountedSentence& sentence : corpus) sentence = draw_counted_sentence(random, false);
  const CountedSentence fresh = draw_counted_sentence(random, true);
  CountingSheet sheet(corpus, std::move(words));
  if (!sheet.is_clear() || sheet.unseen_steps(fresh).size() != 1) return {};
  return std::move(sheet).finish(fresh);
}

}  // namespace trellis::exercises
