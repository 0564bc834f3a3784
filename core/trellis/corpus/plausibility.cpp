#include <trellis/corpus/plausibility.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/corpus/label_dialects.hpp>
#include <trellis/text/text_table.hpp>

#include <algorithm>
#include <unordered_set>

namespace trellis {
namespace {

std::string list_other_labels(const ReadingChoices& choices) {
  constexpr std::size_t most = 8;
  std::vector<std::string_view> names(choices.other_labels.begin(), choices.other_labels.end());
  if (names.size() > most) {
    names.resize(most);
    names.emplace_back("others");
  }
  return list_names(names);
}

std::string describe_file(const Corpus::File& file) {
  const ReadingChoices& choices = file.choices;
  std::string text(format_names[file.format]);
  if (!choices.words.empty()) text += fmt::format(": words from {}", choices.words);
  if (!choices.labels.empty()) {
    text += fmt::format("{} labels from {}", choices.words.empty() ? ":" : ",", choices.labels);
  }
  if (!choices.other_labels.empty()) {
    text += fmt::format(" (could also be {})", list_other_labels(choices));
  }
  return text;
}

/// Files that were read alike are named together.
std::string describe_files(const Corpus& corpus) {
  struct Group {
    std::string reading;
    std::string_view first;
    std::size_t others = 0;
  };
  std::vector<Group> groups;
  for (const Corpus::File& file : corpus.files) {
    std::string reading = describe_file(file);
    if (const auto found = std::ranges::find(groups, reading, &Group::reading);
        found != groups.end()) {
      ++found->others;
    } else {
      groups.push_back({std::move(reading), file.name});
    }
  }
  std::string text;
  for (const Group& group : groups) {
    text += fmt::format("{}{} as {}; ", group.first,
                        group.others > 0 ? " and " + counted(group.others, "more file") : "",
                        group.reading);
  }
  return text;
}

std::string count_labelled(const Corpus& corpus, Scheme scheme) {
  LabelSet labels(scheme);
  std::vector<int> path;
  std::vector<Span> spans;
  std::size_t span_count = 0;
  for (const Sentence& sentence : corpus.sentences) {
    path.clear();
    for (std::size_t token = 0; token < sentence.labels.size(); ++token) {
      const std::string_view label = sentence.labels[token];
      path.push_back(labels.add(scheme != Scheme::none && is_partial_label(label) ? "O" : label));
    }
    labels.find_spans(path, SpanMode::lenient, spans);
    span_count += spans.size();
  }
  if (labels.size() == 0) return "no labels";
  return scheme == Scheme::none ? counted(labels.size(), "label") : counted(span_count, "span");
}

/// What the first few thousand tokens of a file are like.
struct Impression {
  std::size_t tokens = 0;
  std::size_t successors = 0;  ///< Tokens that are not the first of their sentence.
  std::size_t blanks = 0;
  std::size_t serials = 0;  ///< Successors whose number is the one before, or one more.
  std::size_t wordy_labels = 0;
  std::unordered_set<std::string_view> words;
  std::unordered_set<std::string_view> labels;

  explicit Impression(std::span<const Sentence> sentences) {
    constexpr std::size_t most_tokens = 5000;
    for (const Sentence& sentence : sentences) {
      for (std::size_t token = 0; token < sentence.labels.size() && tokens < most_tokens; ++token) {
        add(sentence, token);
      }
    }
  }

  void add(const Sentence& sentence, std::size_t token) {
    const std::string_view word = sentence.words()[token];
    const std::string_view label = sentence.labels[token];
    ++tokens;
    blanks += is_blank(word) ? 1 : 0;
    words.insert(word);
    if (labels.insert(label).second && has_lower_case(label) && !is_span_label(label) &&
        label.find('=') == std::string_view::npos) {
      ++wordy_labels;
    }
    if (token == 0) return;
    ++successors;
    const std::optional<std::size_t> number = serial_number(word);
    const std::optional<std::size_t> previous = serial_number(sentence.words()[token - 1]);
    // Numbers that repeat are observations, such as the throws of a die; names that do are ids.
    const bool repeats = word == sentence.words()[token - 1] && !parse_index(word);
    serials += number && previous && (*number == *previous + 1 || repeats) ? 1 : 0;
  }
};

}  // namespace

std::string describe_reading(const Corpus& corpus) {
  const Scheme scheme = scheme_of(corpus, is_partial_label);
  return fmt::format("read {}scheme {}; {}, {}, {}", describe_files(corpus), scheme_names[scheme],
                     counted(corpus.sentences.size(), "sentence"),
                     counted(corpus.token_count(), "token"), count_labelled(corpus, scheme));
}

void check_plausible(std::span<const Sentence> sentences, std::string_view file,
                     const ReadingChoices& choices, const ReadOptions& options) {
  if (choices.words.empty()) return;
  const Impression seen(sentences);
  const Sentence& first = sentences.front();
  const Location where{file, first.line_of(0)};
  if (options.word_column.empty()) {
    if (seen.tokens > 1 && seen.blanks == seen.tokens) {
      throw Error(where, fmt::format("every word in {} is empty; choose another with --word-column",
                                     choices.words));
    }
    if (seen.successors >= 4 && seen.serials * 10 >= seen.successors * 9) {
      throw Error(where, fmt::format("{} holds ids such as {}, and not words; add a column of "
                                     "words, or choose one with --word-column",
                                     choices.words, quote(first.words()[0])));
    }
  }
  const std::size_t labels = seen.labels.size();
  if (options.label_column.empty() && !options.scheme && !options.remembered && labels >= 12 &&
      labels * 10 >= seen.words.size() * 7 && labels * 8 > seen.tokens &&
      seen.wordy_labels * 2 > labels && (labels * 3 > seen.tokens * 2 || labels > 100)) {
    throw Error(where, fmt::format("{} has {} different labels for {} different words, so it "
                                   "seems to hold words too; choose the labels with --label-column",
                                   choices.labels, labels, seen.words.size()));
  }
}

void require_something_labelled(const Corpus& corpus) {
  std::string_view outside;
  for (const Sentence& sentence : corpus.sentences) {
    for (std::size_t token = 0; token < sentence.labels.size(); ++token) {
      const std::string_view label = sentence.labels[token];
      if (outside.empty() && (label == "O" || may_stand_for_outside(label))) outside = label;
      if (label != outside) return;
    }
  }
  if (outside.empty()) return;
  const std::string others =
      corpus.files.empty() ? "" : list_other_labels(corpus.files.front().choices);
  throw Error({corpus.locate(0, 0).file},
              fmt::format("every label is {}, so there is nothing to learn; label some spans, or "
                          "choose another column with --label-column{}",
                          outside, others.empty() ? "" : ": " + others));
}

}  // namespace trellis
