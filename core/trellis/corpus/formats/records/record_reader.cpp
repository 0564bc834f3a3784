#include <trellis/corpus/formats/records/record_reader.hpp>

#include <algorithm>

namespace trellis {

RecordReader::RecordReader(Input input, const ReadOptions& options, Format format)
    : FormatReader(std::move(input), options, format),
      labels_(options.scheme.value_or(Scheme::iob2)) {}

std::optional<Scheme> RecordReader::scheme() const {
  return reading_ ? std::optional(labels_.scheme()) : std::nullopt;
}

std::optional<Tokenizer> RecordReader::tokenizer() const {
  return cuts_text_ ? std::optional(reading_->text.tokenizer) : std::nullopt;
}

void RecordReader::read_into(Sentence& sentence) {
  while (next_sentence_ == aligned_.segmentation.sentence_ends.size()) {
    if (ahead_.empty() && !read_ahead()) return;
    record_ = std::move(ahead_.front());
    ahead_.pop_front();
    note_keys();
    sentence.starts_record = !record_.continues_document;
    if (!record_.words.empty()) return add_tokens(sentence);
    align_record();
  }
  add_sentence_of_text(sentence);
}

/// Queues a record or more. Tokens stream, as do texts that a model is to tag. At the first text
/// whose spans count, it queues the rest of the file, which the review needs whole.
bool RecordReader::read_ahead() {
  const auto is_text = [](const Record& record) { return record.words.empty(); };
  while (ahead_.empty()) {
    if (!parse_more(ahead_)) return false;
    const bool has_text = std::ranges::any_of(ahead_, is_text);
    if (!options_.is_for_tagging()) {
      while (has_text && !options_.live && parse_more(ahead_)) {
      }
      review_records(ahead_, options_, input_.name());
    }
    if (has_text && !reading_ && !ahead_.empty()) choose_reading();
  }
  return true;
}

void RecordReader::choose_reading() {
  has_labelled_texts_ =
      !options_.is_for_tagging() && std::ranges::any_of(ahead_, &Record::is_labelled);
  // Some tools leave out the member for a text with no spans, but not for every text.
  if (options_.needs_labels && !has_labelled_texts_) {
    throw Error(at(ahead_.front().annotated.line),
                "these records have text but no spans; name the member that holds them with "
                "--label-column");
  }
  constexpr std::size_t sample_bytes = 16 * limits::mebibyte;
  std::vector<const AnnotatedText*> texts;
  std::size_t bytes = 0;
  for (const Record& record : ahead_) {
    if (!record.words.empty() || !record.annotated.tokens.empty()) continue;
    cuts_text_ = true;
    if (bytes < sample_bytes && !options_.is_for_tagging()) texts.push_back(&record.annotated);
    bytes += record.annotated.text.size();
  }
  reading_ = fit_reading(texts, options_, input_.name());
}

void RecordReader::note_keys() {
  if (layout_.word_column.empty() && !record_.word_key.empty()) {
    layout_.word_column = record_.word_key;
    choices_.words = quote(record_.word_key);
  }
  if (layout_.label_column.empty() && !record_.label_key.empty()) {
    layout_.label_column = record_.label_key;
    choices_.labels = quote(record_.label_key);
    for (const std::string& key : record_.other_label_keys) {
      choices_.other_labels.push_back(quote(key));
    }
  }
}

void RecordReader::add_tokens(Sentence& sentence) const {
  const std::size_t line = record_.annotated.line;
  sentence.source.members = record_.members;
  for (std::size_t token = 0; token < record_.words.size(); ++token) {
    sentence.words().push_back(record_.words[token]);
    if (record_.is_labelled) add_label(sentence, record_.labels[token], line);
    end_token(sentence, line);
  }
}

void RecordReader::align_record() {
  // A model that tags has its own tokenizer, which the spans need not fit.
  if (options_.is_for_tagging()) record_.annotated.spans.clear();
  aligned_ = align_spans(record_.annotated, *reading_, options_, input_.name());
  next_sentence_ = next_token_ = 0;
  try {
    labels_.spell_spans(aligned_.spans, aligned_.types, aligned_.segmentation.tokens.size(), path_);
    if (!record_.review.is_partial || !has_labelled_texts_) return;
    std::ranges::replace(path_, labels_.find("O"), labels_.add("?"));
    choices_.has_unknown_labels = true;
  } catch (const Error& error) {
    throw Error(at(record_.annotated.line), error.what());
  }
}

void RecordReader::add_sentence_of_text(Sentence& sentence) {
  const std::string_view text = record_.annotated.text;
  const std::vector<Range>& tokens = aligned_.segmentation.tokens;
  Source& source = sentence.source;
  source.continues_text = next_token_ > 0;
  // A corpus in memory needs a long record's metadata only once.
  if (!source.continues_text || options_.is_for_tagging()) source.members = record_.members;
  std::size_t passed = next_token_ == 0 ? 0 : tokens[next_token_ - 1].end;
  for (const std::size_t end = aligned_.segmentation.sentence_ends[next_sentence_++];
       next_token_ < end; ++next_token_) {
    const Range& token = tokens[next_token_];
    const std::string_view gap = text.substr(passed, token.begin - passed);
    if (sentence.size() == 0) source.before = gap;
    sentence.gaps.push_back(sentence.size() == 0 ? "" : gap);
    sentence.words().push_back(text.substr(token.begin, token.size()));
    if (has_labelled_texts_) sentence.labels.push_back(labels_.name(path_[next_token_]));
    end_token(sentence, record_.annotated.line);
    passed = token.end;
  }
  if (next_token_ == tokens.size()) source.after = text.substr(passed);
}

}  // namespace trellis
