// Almost any lines pass for a corpus of some kind: "12 Main St" is a word, an input column and a
// label. So a file counts as one only where it has a corpus's marks, and is otherwise raw text.
#include <trellis/api/labelling/example_reading.hpp>

#include <trellis/api/labelling/row_examples.hpp>
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/foreign_formats.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/records/character_spans.hpp>
#include <trellis/corpus/plausibility.hpp>
#include <trellis/corpus/tokenizer_fit.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace trellis {
namespace {

/// A text with more tokens is too much to check at a glance, and is cut into its sentences.
constexpr std::size_t most_example_tokens = 200;

void append_to_example(const Sentence& sentence, std::span<const int> path, const LabelSet& labels,
                       Example& example) {
  const std::size_t first = example.tokens.size();
  if (first > 0 || !sentence.source.continues_text) example.text += sentence.source.before;
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    if (token > 0) example.text += sentence.gaps.empty() ? " " : sentence.gaps[token];
    const std::string_view word = sentence.words()[token];
    const std::size_t begin = example.text.size();
    example.text += is_blank(word) ? "_" : word;
    example.tokens.push_back({begin, example.text.size()});
  }
  example.text += sentence.source.after;
  for (Mark& mark : marks_of_path(std::span(example.tokens).subspan(first), path, labels)) {
    if (!is_unknown_label(mark.type)) example.marks.push_back(std::move(mark));
  }
}

/// The index past the sentences that make one example with the one at `first`.
std::size_t end_of_example(const std::vector<Sentence>& sentences, std::size_t first) {
  std::size_t end = first + 1;
  if (sentences[first].source.continues_text) return end;
  std::size_t tokens = sentences[first].size();
  for (; end < sentences.size() && sentences[end].source.continues_text; ++end) {
    tokens += sentences[end].size();
  }
  return tokens > most_example_tokens ? first + 1 : end;
}

ExampleFile examples_of_corpus(const Corpus& corpus) {
  const std::vector<Sentence>& sentences = corpus.sentences;
  ExampleFile file{.unit = ExampleUnit::corpus,
                   .reading = describe_reading(corpus),
                   .scheme = scheme_of(corpus, is_partial_label),
                   .format = corpus.layout.format,
                   .tokenizer = corpus.tokenizer ? *corpus.tokenizer : fit_tokenizer(corpus)};
  LabelSet labels(*file.scheme);
  std::vector<int> path;
  for (std::size_t index = 0; index < sentences.size();) {
    Example example{.is_labelled = true, .members = sentences[index].source.members};
    if (!corpus.tokenizer) example.origin = index;
    for (const std::size_t end = end_of_example(sentences, index); index < end; ++index) {
      const Sentence& sentence = sentences[index];
      path.clear();
      for (std::size_t token = 0; token < sentence.labels.size(); ++token) {
        path.push_back(labels.add(sentence.labels[token]));
        if (is_unknown_label(sentence.labels[token])) example.is_labelled = false;
      }
      if (path.empty()) example.is_labelled = false;
      append_to_example(sentence, path, labels, example);
    }
    if (corpus.tokenizer) example.tokens.clear();
    file.examples.push_back(std::move(example));
  }
  return file;
}

/// Whether the first lines leave no doubt, so that a fault further down is one to report.
bool is_surely_corpus(std::string_view text, const std::string& name) {
  for (const std::string_view ending : {".conll", ".conllu", ".iob", ".iob2", ".bio", ".ann"}) {
    if (name.ends_with(ending)) return true;
  }
  Input input(bytes_of(text), name);
  if (is_json_input(input)) return has_json_lists(text, name);
  const std::vector<std::string> lines = input.sample(false);
  refuse_text_format(lines, name);
  const Sample sample{lines};
  if (sample.grid.width() > 1 && sample.grid.holds_span_labels(sample.grid.width() - 1))
    return true;
  return std::ranges::any_of(format_names.names, [&sample](std::string_view format) {
    return handler_of(format).weigh(sample, {}) >= Evidence::row_shapes;
  });
}

/// Labels that make no spans must at least come in sentences, and beside single words.
bool is_likely_corpus(const Corpus& corpus) {
  if (scheme_of(corpus, is_partial_label) != Scheme::none) return true;
  const Format format = corpus.layout.format;
  if (format != Format::columns && format != Format::table) return true;
  const std::size_t count = corpus.sentences.size();
  const StringList& words = corpus.sentences[0].words();
  return count > 1 && corpus.token_count() >= 2 * count &&
         words[0].find(' ') == std::string_view::npos;
}

std::optional<Corpus> try_corpus(std::string_view text, const std::string& name,
                                 const ReadCorpus& read, bool is_asked_for, const Notice& notice) {
  const bool is_sure = is_asked_for || is_surely_corpus(text, name);
  std::vector<std::string> notices;
  ReadOptions options{.notice = [&notices](const std::string& line) { notices.push_back(line); }};
  std::optional<Corpus> corpus;
  try {
    corpus = read(options);
  } catch (const Error&) {
    if (!is_sure) return std::nullopt;
    // It may have tokens and no labels yet. Any other fault comes up again.
    notices.clear();
    options.needs_labels = false;
    corpus = read(options);
    if (corpus->tokenizer && corpus->layout.label_column.empty()) return std::nullopt;
  }
  if (!is_sure && !is_likely_corpus(*corpus)) return std::nullopt;
  std::ranges::for_each(notices, notice);
  return corpus;
}

/// A reader leaves out the records that no one has annotated, and those are the ones to label.
/// After the last span it may be in doubt; but to ask again costs a key, and a wrong label costs
/// more.
void add_unvisited_records(std::string_view text, const std::string& name, ExampleFile& file) {
  for (auto last = file.examples.rbegin(); last != file.examples.rend() && last->marks.empty();
       ++last) {
    last->is_labelled = false;
  }
  RowExamples rows;
  try {
    rows = read_row_examples(text, name, "");
  } catch (const Error&) {
    return;  // Its records are not objects with a text.
  }
  std::set<std::string_view> known;
  for (const Example& example : file.examples) known.insert(example.text);
  std::erase_if(rows.examples, [&known](const Example& row) {
    // A long record was cut into sentences, the first of which starts it.
    const auto next = known.upper_bound(row.text);
    if (next == known.begin()) return false;
    const std::string_view before = *std::prev(next);
    return row.text == before ||
           (row.text.size() > most_example_tokens && row.text.starts_with(before));
  });
  if (rows.examples.empty()) return;
  file.reading += fmt::format("; records still to label: {}", rows.examples.size());
  std::ranges::move(rows.examples, std::back_inserter(file.examples));
}

Tokenizer tokenizer_for_texts(std::span<const Example> examples, const std::string& name) {
  constexpr std::size_t sample_bytes = 100'000;
  AnnotatedText sample;
  for (const Example& example : examples) {
    if (sample.text.size() < sample_bytes) sample.text += example.text;
  }
  const std::array<const AnnotatedText*, 1> texts{&sample};
  return fit_reading(texts, {}, name).text.tokenizer;
}

/// Drops blank texts, and cuts those of over `most` tokens into sentences. Returns how many it cut.
std::size_t cut_texts(std::size_t most, ExampleFile& file) {
  std::size_t cut = 0;
  Segmentation found;
  for (Example& example : std::exchange(file.examples, {})) {
    // Most texts are plainly neither, and a large file opens sooner if they are not cut twice.
    const bool is_plain = example.text.size() <= most && has_lower_case(example.text);
    if (!is_plain) segment(example.text, {}, found);
    if (!is_plain && found.tokens.empty()) continue;
    if (is_plain || found.tokens.size() <= most || found.sentence_ends.size() == 1) {
      file.examples.push_back(std::move(example));
      continue;
    }
    ++cut;
    std::size_t first = 0;
    for (const std::size_t end : found.sentence_ends) {
      const std::size_t begin = found.tokens[std::exchange(first, end)].begin;
      file.examples.push_back(
          {.text = example.text.substr(begin, found.tokens[end - 1].end - begin),
           .members = example.members});
    }
  }
  return cut;
}

ExampleFile read_raw_texts(std::string_view text, const std::string& name, ExampleUnit unit,
                           const std::string& column) {
  ExampleFile file{.unit = unit};
  Input input(bytes_of(text), name);
  std::string how(example_unit_names[unit]);
  if (unit == ExampleUnit::rows) {
    RowExamples rows = read_row_examples(text, name, column);
    file.examples = std::move(rows.examples);
    file.columns = std::move(rows.columns);
    if (!rows.column.empty()) how += fmt::format(", with the text under {}", quote(rows.column));
  } else if (unit == ExampleUnit::sentences) {
    file.examples.push_back({.text = std::string(input.whole())});
  } else {
    for (std::string_view line; input.next_line(line);) {
      file.examples.push_back({.text = std::string(line)});
    }
  }
  file.reading = fmt::format("read {} as {}", name, how);
  return file;
}

}  // namespace

void ExampleReading::declare(OptionSet& options) {
  options.choice("unit", unit, example_unit_names, "What makes an example, if not as recognised");
  options.text("text-column", text_column, "COLUMN", "In rows, the column that holds the texts");
}

ExampleFile read_examples(std::string_view text, const std::string& name,
                          const ReadCorpus& as_corpus, const ExampleReading& options,
                          const Notice& notice) {
  std::optional<ExampleUnit> unit = options.unit;
  if (!unit && !options.text_column.empty()) unit = ExampleUnit::rows;
  if (!unit || unit == ExampleUnit::corpus) {
    if (const auto corpus = try_corpus(text, name, as_corpus, unit.has_value(), notice)) {
      ExampleFile file = examples_of_corpus(*corpus);
      if (file.format == Format::json && corpus->tokenizer) add_unvisited_records(text, name, file);
      return file;
    }
    Input input(bytes_of(text), name);
    const bool has_rows = is_json_input(input) || is_table_of_texts(text, name);
    unit = has_rows ? ExampleUnit::rows : ExampleUnit::lines;
  }

  ExampleFile file = read_raw_texts(text, name, *unit, options.text_column);
  const bool is_prose = unit == ExampleUnit::sentences;
  const std::size_t cut = cut_texts(is_prose ? 0 : most_example_tokens, file);
  if (file.examples.empty()) throw Error({name}, "there is no text to label");
  if (cut > 0 && !is_prose) {
    notice(fmt::format("texts of over {} tokens, which were cut into sentences: {}",
                       most_example_tokens, cut));
  }
  // A stray long line among records says nothing of the rest.
  constexpr std::size_t stray = 100;
  const bool is_whole = !is_prose && cut * stray < file.examples.size();
  file.sentences = is_whole ? SentenceRule::lines : SentenceRule::automatic;
  file.tokenizer = tokenizer_for_texts(file.examples, name);
  return file;
}

}  // namespace trellis
