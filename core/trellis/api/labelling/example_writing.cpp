#include <trellis/api/labelling/example_writing.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/transforms/conversion.hpp>

#include <numeric>
#include <utility>

namespace trellis {
namespace {

/// Puts the new labels into the old sentences, where those still fit.
Corpus relabel_original(Corpus original, std::span<const Example> examples, const Notice& notice) {
  const Scheme scheme = scheme_of(original, is_partial_label);
  std::vector<Sentence> sentences = corpus_of_examples(examples, scheme).sentences;
  std::size_t changed = 0;
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    Sentence& sentence = sentences[index];
    const std::size_t origin = examples[index].origin.value_or(SIZE_MAX);
    if (origin < original.sentences.size() &&
        original.sentences[origin].size() == sentence.size()) {
      original.sentences[origin].labels = std::move(sentence.labels);
      sentence = std::move(original.sentences[origin]);
      continue;
    }
    changed += origin < original.sentences.size() ? 1 : 0;
    while (std::cmp_less(sentence.columns.size(), original.layout.input_columns)) {
      StringList& column = sentence.columns.emplace_back();
      while (column.size() < sentence.size()) column.push_back("_");
    }
  }
  if (changed > 0) {
    notice(fmt::format("sentences that lose their other columns, since a token was split: {}",
                       changed));
  }
  original.sentences = std::move(sentences);
  original.scheme = scheme;
  original.files.clear();
  return original;
}

}  // namespace

Corpus corpus_of_examples(std::span<const Example> examples, Scheme scheme) {
  Corpus corpus;
  corpus.scheme = scheme;
  LabelSet labels(scheme);
  for (const Example& example : examples) {
    Sentence& sentence = corpus.sentences.emplace_back(sentence_of_example(example));
    for (const int label : spell_marks(example, labels)) {
      sentence.labels.push_back(labels.name(label));
    }
  }
  return corpus;
}

std::string write_examples(std::span<const Example> examples, Scheme scheme, Output output,
                           const ReadCorpus& original, const Notice& notice) {
  if (examples.empty()) throw Error("nothing has been labelled yet");
  const Corpus corpus = original
                            ? relabel_original(original({.keeps_rows = true}), examples, notice)
                            : corpus_of_examples(examples, scheme);
  Selection all(examples.size());
  std::iota(all.begin(), all.end(), 0);
  return write_corpus(corpus, all, {.format = output}, notice);
}

}  // namespace trellis
