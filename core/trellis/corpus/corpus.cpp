#include <trellis/corpus/corpus.hpp>

#include <trellis/base/hash.hpp>
#include <trellis/corpus/label_dialects.hpp>
#include <trellis/corpus/plausibility.hpp>

#include <algorithm>

namespace trellis {

void Corpus::read(ByteSource source, const std::string& name, const ReadOptions& options) {
  ReadOptions shared = options;
  if (!shared.tokenizer) shared.tokenizer = tokenizer;
  if (!files.empty() && !files.front().choices.other_labels.empty()) {
    shared.first_label_column = layout.label_column;
  }
  const std::unique_ptr<Reader> reader = open_reader(std::move(source), name, shared);
  const std::size_t before = sentences.size();
  // Copying gives each sentence just the memory that it needs, in one allocation for each list.
  for (Sentence sentence; reader->read(sentence);) sentences.push_back(sentence);
  if (sentences.size() == before) throw Error({name}, "the file holds no sentences");
  const std::span<Sentence> added = std::span(sentences).subspan(before);
  if (!reader->scheme()) standardise_labels(added, name, options);
  if (options.needs_labels) check_plausible(added, name, reader->choices(), options);

  constexpr std::size_t unlikely_length = 500;
  if (sentences.size() == before + 1 && sentences.back().size() > unlikely_length &&
      options.notice) {
    options.notice(located({name},
                           "the whole file is one sentence; if it holds more, mark where "
                           "they end, with blank lines or a column of ids"));
  }

  const Layout found = reader->layout();
  if (files.empty()) {
    layout = found;
    column_names = reader->column_names();
  }
  layout.input_columns = std::min(layout.input_columns, found.input_columns);
  files.push_back({name, sentences.size(), found.format, reader->choices()});
  if (!scheme) scheme = options.scheme ? options.scheme : reader->scheme();
  if (!tokenizer) tokenizer = reader->tokenizer();
}

std::size_t Corpus::token_count() const {
  std::size_t count = 0;
  for (const Sentence& sentence : sentences) count += sentence.size();
  return count;
}

bool Corpus::has_unknown_labels() const {
  return std::ranges::any_of(files,
                             [](const File& file) { return file.choices.has_unknown_labels; });
}

bool Corpus::starts_file(std::size_t sentence) const {
  return sentence == 0 || std::ranges::binary_search(files, sentence, {}, &File::end);
}

std::vector<Range> Corpus::documents() const {
  std::vector<Range> ranges;
  for (std::size_t index = 0; index < sentences.size(); ++index) {
    const Sentence& sentence = sentences[index];
    if (sentence.starts_document || sentence.starts_record || starts_file(index)) {
      ranges.push_back({index});
    }
    ranges.back().end = index + 1;
  }
  return ranges;
}

Location Corpus::locate(std::size_t sentence, std::size_t token) const {
  const auto file = std::ranges::upper_bound(files, sentence, {}, &File::end);
  return {file == files.end() ? std::string_view() : file->name,
          sentences[sentence].line_of(token)};
}

std::size_t keep_sentences(Corpus& corpus, const std::function<bool(const Sentence&)>& is_kept) {
  std::vector<Sentence> kept;
  auto file = corpus.files.begin();
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    if (is_kept(corpus.sentences[index])) kept.push_back(std::move(corpus.sentences[index]));
    for (; file != corpus.files.end() && file->end == index + 1; ++file) file->end = kept.size();
  }
  std::swap(corpus.sentences, kept);
  return kept.size() - corpus.sentences.size();
}

std::uint64_t hash_words(const Sentence& sentence) {
  std::uint64_t hash = 0;
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    hash = hash_combine(hash, hash_bytes(sentence.words()[token]));
  }
  return hash;
}

}  // namespace trellis
