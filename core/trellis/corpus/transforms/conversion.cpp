#include <trellis/corpus/transforms/conversion.hpp>

#include <trellis/base/format.hpp>
#include <trellis/corpus/formats/handler.hpp>

#include <algorithm>

namespace trellis {
namespace {

bool keeps_source(const Sentence& sentence, Output output) {
  return output == Output::conllu && sentence.source.format == Format::conllu &&
         !sentence.rows.empty();
}

/// Whether some record holds several sentences, so that rows need marks to keep them together.
bool has_long_records(const Corpus& corpus) {
  return std::ranges::any_of(corpus.documents(), [&](const Range& document) {
    return document.size() > 1 && corpus.sentences[document.begin].starts_record;
  });
}

/// Whether the sentence's rows have cells that are neither input nor label.
bool has_unused_cells(const Sentence& sentence) {
  const Source& source = sentence.source;
  if (sentence.rows.empty() || source.format == Format::crfsuite) return false;
  Cells cells;
  std::string scratch;
  if (source.format != Format::table ||
      !split_quoted(sentence.rows[0], source.separator, cells, scratch)) {
    split_cells(sentence.rows[0], source.separator, cells);
  }
  return cells.size() > sentence.columns.size() + (sentence.labels.empty() ? 0 : 1);
}

/// Reports what the sentences have, beside words and labels, that the output has no place for.
void report_unwritten(const Corpus& corpus, const Selection& selection, Output output,
                      const Notice& notice) {
  const FormatHandler& handler = handler_of(output_names[output]);
  const std::size_t columns = handler.holds_columns ? corpus.layout.input_columns : 1;
  std::string losses;
  const auto check = [&](std::string_view what, auto is_lost) {
    const bool found = std::ranges::any_of(selection, [&](std::size_t index) {
      return !keeps_source(corpus.sentences[index], output) && is_lost(corpus.sentences[index]);
    });
    if (found) losses += fmt::format("{}{}", losses.empty() ? "" : ", ", what);
  };
  check("input columns",
        [&](const Sentence& sentence) { return sentence.columns.size() > columns; });
  check("ids and other unused cells", has_unused_cells);
  check("token boundaries", [&](const Sentence& sentence) {
    return output == Output::doccano && sentence.gaps.empty();
  });
  check("ids and metadata", [&](const Sentence& sentence) {
    return !handler.holds_records && !sentence.source.members.empty();
  });
  check("unknown labels", [&](const Sentence& /*sentence*/) {
    return output == Output::doccano && corpus.has_unknown_labels();
  });
  check("attributes", [&](const Sentence& sentence) {
    return output != Output::crfsuite && !sentence.attributes.empty();
  });
  check("comments", [&](const Sentence& sentence) {
    return !handler.holds_comments &&
           std::ranges::count(sentence.source.asides, Source::Kind::comment, &Source::Aside::kind) >
               0;
  });
  const bool marks_records = has_long_records(corpus);
  check("document marks", [&](const Sentence& sentence) {
    return !handler.holds_comments &&
           (sentence.starts_document ||
            (marks_records && sentence.starts_record && !handler.holds_records));
  });
  if (!losses.empty())
    notice(fmt::format("not carried over to {}: {}", output_names[output], losses));
}

/// Reads the file back and reports words and labels that differ, which finds every loss without a
/// list of what each format cannot spell.
void report_changed(const Corpus& corpus, const Selection& selection, std::string_view file,
                    const ReadOptions& options, const Notice& notice) {
  const std::unique_ptr<Reader> reader = open_reader(bytes_of(file), "the output", options);
  std::size_t count = 0;
  std::string first;
  Sentence written;
  for (const std::size_t index : selection) {
    const Sentence& sentence = corpus.sentences[index];
    if (!reader->read(written) || written.size() != sentence.size()) {
      throw Error(corpus.locate(index, 0),
                  "this sentence would not be read back whole from that format; choose json");
    }
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      const auto compare = [&](const StringList& before, const StringList& after) {
        if (after.empty() || before[token] == after[token] || count++ > 0) return;
        first = located(corpus.locate(index, token),
                        fmt::format("that format cannot spell {}, which becomes {}",
                                    quote(before[token]), quote(after[token])));
      };
      compare(sentence.words(), written.words());
      compare(sentence.labels, written.labels);
    }
  }
  if (count > 0) notice(fmt::format("{}; words and labels changed: {}", first, count));
}

/// Throws unless every sentence has labels, or none has.
LabelSet gold_labels_of(const Corpus& corpus) {
  LabelSet labels(scheme_of(corpus));
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    const StringList& names = corpus.sentences[index].labels;
    if (names.empty() != corpus.sentences.front().labels.empty()) {
      throw Error(corpus.locate(index, 0),
                  "some sentences have labels and some have none; convert them separately");
    }
    for (std::size_t token = 0; token < names.size(); ++token) labels.add(names[token]);
  }
  return labels;
}

/// Puts back at the end of `sentence` the one that followed it in its text.
void append_sentence(const Sentence& next, Sentence& sentence) {
  for (std::size_t token = 0; token < next.size(); ++token) {
    sentence.words().push_back(next.words()[token]);
    sentence.gaps.push_back(token == 0 ? next.source.before : next.gaps[token]);
  }
  sentence.source.after = next.source.after;
}

/// The gold labels are written in the place of a prediction, and not beside one.
std::string write_gold(const Corpus& corpus, const Selection& selection, const LabelSet& labels,
                       const Writer& writer, Output output) {
  std::string file;
  Sentence sentence;
  std::vector<int> path;
  std::vector<Span> spans;
  std::vector<Span> found;
  const auto add_labels = [&](const Sentence& part) {
    const auto start = static_cast<int>(path.size());
    for (std::size_t token = 0; token < part.labels.size(); ++token) {
      path.push_back(labels.find(part.labels[token]));
    }
    labels.find_spans(std::span(path).subspan(start), SpanMode::lenient, found);
    for (const Span& span : found)
      spans.push_back({start + span.begin, start + span.end, span.type});
  };
  const bool holds_records = handler_of(output_names[output]).holds_records;
  const bool marks_records = has_long_records(corpus);
  for (std::size_t position = 0; position < selection.size(); ++position) {
    sentence = corpus.sentences[selection[position]];
    sentence.starts_document |= marks_records && sentence.starts_record;
    path.clear();
    spans.clear();
    add_labels(sentence);
    while (holds_records && position + 1 < selection.size() &&
           selection[position + 1] == selection[position] + 1 &&
           corpus.sentences[selection[position + 1]].source.continues_text) {
      const Sentence& next = corpus.sentences[selection[++position]];
      add_labels(next);
      append_sentence(next, sentence);
    }
    sentence.labels.clear();
    if (!keeps_source(sentence, output)) sentence.rows.clear();
    sentence.columns.resize(corpus.layout.input_columns);
    writer.write(sentence, {.labels = path, .spans = spans, .index = position}, file);
  }
  return file;
}

}  // namespace

Output output_like(const Corpus& corpus) {
  const Format format = corpus.layout.format;
  if (corpus.has_unknown_labels() && format == Format::json) return Output::huggingface;
  if (format == Format::json) return corpus.tokenizer ? Output::doccano : Output::huggingface;
  const std::string_view name = format_names[format];
  return handler_of(name).write ? output_names.parse(name) : Output::columns;
}

std::string write_corpus(const Corpus& corpus, const Selection& selection, WriteOptions options,
                         const Notice& notice) {
  const LabelSet labels = gold_labels_of(corpus);
  if (corpus.layout.format == Format::conllu) options.conllu_column = corpus.layout.label_column;
  options.column_names = corpus.column_names;
  options.marks_encoding = true;
  const Writer writer(labels, options);
  std::string file = write_gold(corpus, selection, labels, writer, options.format);
  if (file.starts_with(byte_order_mark) &&
      is_ascii(std::string_view(file).substr(byte_order_mark.size()))) {
    file.erase(0, byte_order_mark.size());
  }

  ReadOptions reading{.format = handler_of(output_names[options.format]).read_as,
                      .needs_labels = false};
  if (options.format == Output::conllu) reading.label_column = writer.conllu_column();
  if (options.format == Output::columns) {
    reading.word_column = "0";
    reading.label_column = std::to_string(corpus.layout.input_columns);
  }
  if (options.format == Output::table && !corpus.column_names.empty()) {
    reading.word_column = corpus.column_names[1];
    reading.label_column = corpus.column_names.back();
  }

  if (!notice) return file;
  report_unwritten(corpus, selection, options.format, notice);
  if (reading.format && labels.size() > 0) report_changed(corpus, selection, file, reading, notice);
  return file;
}

}  // namespace trellis
