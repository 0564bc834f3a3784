#include <trellis/api/row_tagging.hpp>

#include <trellis/base/limits.hpp>
#include <trellis/base/thread_pool.hpp>
#include <trellis/corpus/formats/json/json_writers.hpp>
#include <trellis/corpus/formats/json/row_file.hpp>
#include <trellis/model/read_ahead.hpp>

#include <algorithm>
#include <deque>
#include <utility>

namespace trellis {

/// Turns a text into the JSON list of its spans or tokens. Each thread has its own.
class TextMarker {
 public:
  TextMarker(const std::shared_ptr<const Model>& model, const RowTagger::Settings& settings)
      : tagger_(model),
        options_(settings.request.decoding.resolve(model->labels)),
        text_options_{settings.reading.tokenizer.value_or(model->text.tokenizer),
                      settings.reading.sentences.value_or(model->text.sentences)},
        is_for_doccano_(settings.request.output == Output::doccano) {}

  const std::string& mark(std::string_view text) {
    list_ = "[";
    tag_sentences(text,
                  [this](const Sentence& sentence, std::size_t) { append_sentence(sentence); });
    return list_ += ']';
  }

  std::span<const Redaction> find_redactions(std::string_view text) {
    redactions_.clear();
    tag_sentences(text, [this](const Sentence&, std::size_t first_token) {
      const std::span tokens = std::span(segmentation_.tokens).subspan(first_token);
      for (const Span& span : tagging_.spans) {
        redactions_.push_back({{tokens[span.begin].begin, tokens[span.end - 1].end},
                               tagger_.model().labels.type_name(span.type)});
      }
    });
    return redactions_;
  }

 private:
  static constexpr std::size_t sentences_at_once = 32;

  void tag_sentences(std::string_view text, const auto& visit) {
    segment(text, text_options_, segmentation_);
    passed_ = position_ = 0;
    is_plain_ = is_ascii(text);
    const std::vector<std::size_t>& ends = segmentation_.sentence_ends;
    const auto begin_of = [&](std::size_t index) { return index == 0 ? 0 : ends[index - 1]; };
    sentences_.resize(std::max(sentences_.size(), std::min(ends.size(), sentences_at_once)));
    for (std::size_t first = 0; first < ends.size(); first += sentences_at_once) {
      const auto batch =
          std::span(sentences_).first(std::min(sentences_at_once, ends.size() - first));
      for (std::size_t index = first; Sentence& sentence : batch) {
        fill_sentence(sentence, text, begin_of(index), ends[index]);
        ++index;
      }
      const Expected expected(tagger_, batch);
      for (std::size_t index = first; const Sentence& sentence : batch) {
        tagger_.tag(sentence, options_, tagging_);
        visit(sentence, begin_of(index++));
      }
    }
  }

  void fill_sentence(Sentence& sentence, std::string_view text, std::size_t begin,
                     std::size_t end) {
    const OffsetUnit unit = is_for_doccano_ ? OffsetUnit::utf16 : OffsetUnit::code_points;
    const auto pass = [&](std::size_t offset) {
      const std::string_view passed = text.substr(passed_, offset - passed_);
      position_ += is_plain_ ? passed.size() : length_in(unit, passed);
      passed_ = offset;
      return passed;
    };
    sentence.clear();
    for (const Range& token : std::span(segmentation_.tokens).subspan(begin, end - begin)) {
      sentence.gaps.push_back(pass(token.begin));
      const std::size_t start = position_;
      sentence.words().push_back(pass(token.end));
      sentence.offsets.push_back({start, position_});
    }
  }

  void append_sentence(const Sentence& sentence) {
    const Model& model = tagger_.model();
    if (model.has_spans() && tagging_.spans.empty()) return;
    if (list_.size() > 1) list_ += ',';
    const Labelling labelling = tagging_.labelling();
    const WriteJob job{sentence, labelling, model.labels, writing_};
    if (is_for_doccano_) return append_doccano_spans(job, list_);
    model.has_spans() ? append_json_spans(job, list_) : append_json_tokens(job, list_);
  }

  Tagger tagger_;
  TagOptions options_;
  TextOptions text_options_;
  bool is_for_doccano_;
  WriteOptions writing_;
  Segmentation segmentation_;
  std::vector<Sentence> sentences_;
  Tagging tagging_;
  std::string list_;
  std::vector<Redaction> redactions_;
  std::size_t passed_ = 0;    ///< Bytes of the text.
  std::size_t position_ = 0;  ///< The same place, in the unit of the offsets.
  bool is_plain_ = true;      ///< Whether the two are equal.
};

struct RowTagger::State {
  State(const std::shared_ptr<const Model>& model, Settings given, TextSink writer)
      : settings(std::move(given)),
        write(std::move(writer)),
        added(is_redacting()       ? ""
              : model->has_spans() ? "spans"
                                   : "tokens"),
        pool(settings.threads) {
    for (std::size_t thread = 0; thread < pool.size(); ++thread)
      markers.emplace_back(model, settings);
  }

  bool is_redacting() const { return settings.request.output == Output::redacted; }

  void tag_row(const TextRow& row, std::size_t index, TextMarker& marker, std::string& out) const {
    const RowFile::Content content = file->content_of(row);
    std::string_view list;
    try {
      if (is_redacting()) {
        return file->write_redacted(row, content, marker.find_redactions(content.text), out);
      }
      list = marker.mark(content.text);
    } catch (const Error& error) {
      throw Error({file->name(), row.line}, error.what());
    }
    if (settings.request.output == Output::doccano)
      return file->write_for_doccano(row, content, list, out);
    file->write(row, content, list, index, out);
  }

  Settings settings;
  TextSink write;
  std::string added;
  ThreadPool pool;
  std::deque<TextMarker> markers;
  std::optional<RowFile> file;
  std::optional<std::string> opening;  ///< The first file's.
  std::string closing;
  std::vector<TextRow> batch;
  std::size_t batch_bytes = 0;
  std::size_t written = 0;
};

RowTagger::RowTagger(const std::shared_ptr<const Model>& model, Settings settings, TextSink write) {
  const Output output = settings.request.output.value_or(Output::doccano);
  if (output != Output::doccano && output != Output::redacted) {
    throw Error(
        "--text-column gives rows back in their own format, or with --output doccano or "
        "--output redacted");
  }
  settings.request.check_redaction(*model);
  const Decoding& decoding = settings.request.decoding;
  if (settings.request.nbest || !decoding.rules.empty() || !decoding.pins.empty()) {
    throw Error(
        "--text-column gives one labelling of each row, and takes no --nbest, --rule or --pin");
  }
  state_ = std::make_unique<State>(model, std::move(settings), std::move(write));
}

RowTagger::~RowTagger() = default;

void RowTagger::run(ByteSource source, const std::string& name) {
  constexpr std::size_t most_bytes = limits::mebibyte;
  constexpr std::size_t most_rows = 4096;
  State& state = *state_;
  RowFile& file = state.file.emplace(Input(std::move(source), name), state.settings.reading.format,
                                     state.settings.text_column, state.added);
  // Marks of encoding and line ends aside, the names must be the same.
  std::string opening = file.opening();
  if (opening.starts_with(byte_order_mark)) opening.erase(0, byte_order_mark.size());
  std::erase(opening, '\r');
  if (state.is_redacting() && state.opening) {
    throw Error({name}, "rows are redacted one file at a time; give this file apart");
  }
  if (!state.opening && state.settings.request.output != Output::doccano) {
    state.write(file.opening());
    state.opening = opening;
    if (!state.is_redacting()) state.closing = file.closing();
  } else if (state.opening && state.opening != opening) {
    throw Error({name},
                "this file has other columns or another format than the first; tag it apart");
  }
  const auto read = [&](TextRow& row) {
    try {
      return file.read(row);
    } catch (const Error&) {
      flush();  // The rows before a broken one are still answered.
      throw;
    }
  };
  for (TextRow row; read(row);) {
    state.batch_bytes += row.source.size();
    state.batch.push_back(std::move(row));
    row = {};
    if (state.batch_bytes >= most_bytes || state.batch.size() == most_rows) flush();
  }
  flush();
  if (state.is_redacting()) state.write(file.tail());
}

void RowTagger::flush() {
  State& state = *state_;
  const std::vector<TextRow> rows = std::exchange(state.batch, {});
  state.batch_bytes = 0;
  // More parts than threads, since rows differ in length.
  std::vector<std::string> parts(std::min(rows.size(), 8 * state.pool.size()));
  state.pool.run(parts.size(), [&](std::size_t part, std::size_t thread) {
    for (std::size_t row = rows.size() * part / parts.size();
         row < rows.size() * (part + 1) / parts.size(); ++row) {
      state.tag_row(rows[row], state.written + row, state.markers[thread], parts[part]);
    }
  });
  state.written += rows.size();
  for (const std::string& part : parts) state.write(part);
}

void RowTagger::finish() { state_->write(state_->closing); }

}  // namespace trellis
