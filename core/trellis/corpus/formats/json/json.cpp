// JSON: an array of records, or one record after another. The file is cut into records by counting
// brackets, and each is parsed alone, so memory stays bounded and errors have their line.
#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/json/json_record.hpp>

#include <algorithm>
#include <deque>

namespace trellis {
namespace {

class JsonReader final : public FormatReader {
 public:
  JsonReader(Input input, const ReadOptions& options)
      : FormatReader(std::move(input), options, Format::json),
        labels_(options.scheme.value_or(Scheme::iob2)) {}

  std::optional<Scheme> scheme() const override {
    return reading_ ? std::optional(labels_.scheme()) : std::nullopt;
  }
  std::optional<Tokenizer> tokenizer() const override {
    return reading_ ? std::optional(reading_->text.tokenizer) : std::nullopt;
  }

 private:
  void read_into(Sentence& sentence) override {
    while (next_sentence_ == aligned_.segmentation.sentence_ends.size()) {
      if (ahead_.empty() && !read_ahead()) return;
      record_ = std::move(ahead_.front());
      ahead_.pop_front();
      sentence.starts_record = true;
      if (!record_.words.empty()) return add_tokens(sentence);
      align_record();
    }
    add_sentence_of_text(sentence);
  }

  /// Queues the next record. At the first text, queues enough to choose a tokenizer by.
  bool read_ahead() {
    if (!queue_record()) return false;
    if (reading_ || !ahead_.back().words.empty()) return true;
    constexpr std::size_t sample_bytes = 16 * limits::mebibyte;
    while (!options_.live && bytes_read_ < sample_bytes && queue_record()) {
    }
    std::vector<AnnotatedText> texts;
    texts.reserve(ahead_.size());
    for (const JsonRecord& record : ahead_) texts.push_back(record.annotated);
    // Some tools leave out the member for a text with no spans, but not for every text.
    if (options_.needs_labels && std::ranges::none_of(ahead_, &JsonRecord::is_labelled)) {
      throw Error(at(texts.front().line),
                  "these records have text but no spans; name the member that holds them with "
                  "--label-column");
    }
    reading_ =
        fit_reading(uses_spans() ? texts : std::span<AnnotatedText>(), options_, input_.name());
    return true;
  }

  /// A model that tags has its own tokenizer, which the spans need not fit.
  bool uses_spans() const { return options_.needs_labels || !options_.remembered; }

  bool queue_record() {
    while (find_record()) {
      const std::size_t length = measure_record();
      JsonRecord record = parse_record(input_.bytes().substr(0, length), next_place(), options_);
      input_.consume(length);
      bytes_read_ += length;
      if (record.words.empty() && record.annotated.text.empty()) continue;
      if (layout_.word_column.empty()) layout_.word_column = record.word_key;
      if (layout_.label_column.empty()) layout_.label_column = record.label_key;
      ahead_.push_back(std::move(record));
      return true;
    }
    return false;
  }

  Location next_place() const { return at(input_.line() + 1); }

  /// Moves to the brace that opens the next record.
  bool find_record() {
    while (!input_.bytes().empty() || input_.fill()) {
      const char byte = input_.bytes().front();
      if (byte == '{') return true;
      if (byte == (in_array_ ? ']' : '[')) {
        in_array_ = !in_array_;
      } else if (!is_space_or_tab(byte) && byte != '\n' && byte != '\r' && byte != ',') {
        throw Error(next_place(),
                    "a record such as {\"tokens\": [...], \"tags\": [...]} should start here; "
                    "the file must hold a list of records, or one on each line");
      }
      input_.consume(1);
    }
    if (in_array_) {
      throw Error(next_place(), "the list of records has no closing ]; is the file whole?");
    }
    return false;
  }

  std::size_t measure_record() {
    int depth = 0;
    bool in_string = false;
    bool is_escaped = false;
    for (std::size_t offset = 0; offset < limits::line_bytes; ++offset) {
      if (offset == input_.bytes().size() && !input_.fill()) return offset;  // The parser objects.
      const char byte = input_.bytes()[offset];
      if (in_string) {
        if (byte == '\n') return offset + 1;  // Likewise.
        in_string = is_escaped || byte != '"';
        is_escaped = !is_escaped && byte == '\\';
      } else if (byte == '"') {
        in_string = true;
      } else if ((byte == '{' || byte == '[') && ++depth > limits::json_depth) {
        throw Error(next_place(),
                    fmt::format("this record nests more than {} deep; check its brackets",
                                limits::json_depth));
      } else if ((byte == '}' || byte == ']') && --depth == 0) {
        return offset + 1;
      }
    }
    throw Error(next_place(),
                fmt::format("this record is longer than {} MiB; check its brackets, or split it",
                            limits::line_bytes / limits::mebibyte));
  }

  void add_tokens(Sentence& sentence) const {
    const std::size_t line = record_.annotated.line;
    for (std::size_t token = 0; token < record_.words.size(); ++token) {
      sentence.words().push_back(record_.words[token]);
      if (record_.is_labelled) add_label(sentence, record_.labels[token], line);
      end_token(sentence, line);
    }
  }

  void align_record() {
    if (!uses_spans()) record_.annotated.spans.clear();
    aligned_ = align_spans(record_.annotated, *reading_, options_, input_.name());
    next_sentence_ = next_token_ = 0;
    const std::size_t length = aligned_.segmentation.tokens.size();
    try {
      labels_.spell_spans(aligned_.spans, aligned_.types, length, path_);
    } catch (const Error& error) {
      throw Error(at(record_.annotated.line), error.what());
    }
  }

  void add_sentence_of_text(Sentence& sentence) {
    const std::string_view text = record_.annotated.text;
    const std::vector<Range>& tokens = aligned_.segmentation.tokens;
    const bool has_labels = uses_spans() && !layout_.label_column.empty();
    std::size_t passed = tokens[next_token_].begin;
    for (const std::size_t end = aligned_.segmentation.sentence_ends[next_sentence_++];
         next_token_ < end; ++next_token_) {
      const Range& token = tokens[next_token_];
      sentence.gaps.push_back(text.substr(passed, token.begin - passed));
      sentence.words().push_back(text.substr(token.begin, token.end - token.begin));
      if (has_labels) sentence.labels.push_back(labels_.name(path_[next_token_]));
      end_token(sentence, record_.annotated.line);
      passed = token.end;
    }
  }

  bool in_array_ = false;
  std::size_t bytes_read_ = 0;
  std::deque<JsonRecord> ahead_;
  std::optional<SpanReading> reading_;  ///< Chosen at the first text.
  LabelSet labels_;

  // The record that sentences are being taken from.
  JsonRecord record_;
  AlignedText aligned_;
  std::vector<int> path_;
  std::size_t next_sentence_ = 0;
  std::size_t next_token_ = 0;
};

/// JSON below a remark or a Markdown fence, which its reader then points out.
Evidence weigh_json(const Sample& sample, const ReadOptions& options) {
  const std::vector<std::string>& lines = sample.lines;
  constexpr std::size_t most_lines = 4;
  for (std::size_t index = 1; index < std::min(lines.size(), most_lines); ++index) {
    const bool opens_list =
        lines[index] == "[" && index + 1 < lines.size() && lines[index + 1].ends_with('{');
    if (opens_list || (lines[index].starts_with("{\"") && lines[index].ends_with('}'))) {
      return options.needs_labels ? Evidence::signature : Evidence::none;
    }
  }
  return Evidence::none;
}

}  // namespace

const FormatHandler json_format{
    .weigh = weigh_json, .open = open_as<JsonReader>, .write = write_json, .read_as = Format::json};

}  // namespace trellis
