#include <trellis/api/tagging.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/interruption.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/corpus/sentence_error.hpp>
#include <trellis/lattice/nbest.hpp>
#include <trellis/model/read_ahead.hpp>

namespace trellis {

ReadOptions reading_for(const Model& model, ReadOptions reading) {
  reading.remembered = model.layout;
  if (!reading.tokenizer) reading.tokenizer = model.text.tokenizer;
  if (!reading.sentences) reading.sentences = model.text.sentences;
  return reading;
}

void TagRequest::declare(OptionSet& options) {
  options.choice("output", output, output_names,
                 "The format, if not columns (or on a terminal, pretty)");
  options.number("nbest", nbest, 1, limits::nbest, "List the N best labellings of each sentence");
  patterns.declare(options);
  decoding.declare(options);
}

void TagRequest::check_redaction(const Model& model) const {
  if (output != Output::redacted) return;
  if (nbest) throw Error("--output redacted gives the text once, and takes no --nbest");
  if (model.has_spans() || model.patterns) return;
  throw Error(
      "this model marks no spans, so nothing would be redacted; use a model such as "
      "en-ner, or give --patterns");
}

ReadOptions TagRequest::reading(const Model& model, const ReadOptions& given) const {
  ReadOptions options = reading_for(model, given);
  if (output != Output::redacted) return options;
  if (options.format.value_or(Format::text) != Format::text) {
    throw Error("--output redacted reads raw text, or rows with --text-column; drop --input");
  }
  options.format = Format::text;
  options.keeps_spacing = true;
  return options;
}

std::string no_confidences(const Model& model) {
  return fmt::format("a {} model's scores are not probabilities, so it gives no confidences",
                     model.kind);
}

TagWriter::TagWriter(const std::shared_ptr<const Model>& model, const TagRequest& request,
                     const Notice& notice)
    : tagger_(model),
      options_(request.decoding.resolve(model->labels, request.nbest.has_value())),
      nbest_(request.nbest),
      documents_(tagger_, options_, request.decoding.rules),
      writer_(model->labels,
              {.format = request.output.value_or(Output::columns),
               .colour = request.colour,
               .conllu_column =
                   model->layout.format == Format::conllu ? model->layout.label_column : "",
               .marks_encoding = request.is_saved}) {
  request.check_redaction(*model);
  if (request.pins_run_on) text_pins_.emplace(options_.scoring.pins);
  if (notice && options_.confidence && !model->has_probabilities()) notice(no_confidences(*model));
}

void TagWriter::add(const Sentence& sentence, std::size_t index, std::string_view file,
                    const TextSink& out) {
  if (sentence.starts_document) end_document(file, out);
  index_ = index - held_.size();
  if (!documents_.needs_documents()) return tag({&sentence, 1}, file, out);
  held_.push_back(sentence);
  DocumentTagger::check_document_size(held_tokens_ += sentence.size(), {file, held_[0].line_of(0)});
}

void TagWriter::add_all(std::span<const Sentence> sentences, std::size_t index,
                        std::string_view file, const TextSink& out) {
  const Expected expected(tagger_, sentences);
  for (const Sentence& sentence : sentences) add(sentence, index++, file, out);
}

void TagWriter::end_document(std::string_view file, const TextSink& out) {
  if (!held_.empty()) tag(std::exchange(held_, {}), file, out);
  held_tokens_ = 0;
}

void TagWriter::end_file(std::string_view file, const TextSink& out) {
  end_document(file, out);
  if (text_pins_) text_pins_->finish();
}

void TagWriter::tag(std::span<const Sentence> document, std::string_view file,
                    const TextSink& out) {
  std::vector<std::vector<Pin>> pins(text_pins_ ? document.size() : 0);
  for (std::size_t at = 0; at < pins.size(); ++at) text_pins_->take(document[at].size(), pins[at]);
  const std::vector<Tagging>& taggings = documents_.tag(document, file, pins).taggings;
  for (std::size_t at = 0; at < document.size(); ++at, ++index_) {
    const auto write = [&](const Tagging& tagging, int rank) {
      Labelling labelling = tagging.labelling();
      labelling.rank = rank;
      labelling.index = index_;
      text_.clear();
      writer_.write(document[at], labelling, text_);
      out(text_);
    };
    if (!nbest_) {
      write(taggings[at], 0);
      continue;
    }
    // Without rules a document is one sentence, whose lattice the tagger still has.
    std::vector<Path> paths;
    at_sentence(file, document[at], [&] { paths = best_paths(tagger_.lattice(), *nbest_); });
    for (int rank = 0; Path& path : paths) {
      Tagging tagging{.labels = std::move(path)};
      tagger_.complete(options_.confidence, tagging);
      write(tagging, ++rank);
    }
  }
}

void write_text(const std::shared_ptr<const Model>& model, std::string_view text,
                const TagRequest& request, ReadOptions reading, const TextSink& out) {
  reading.format = Format::text;
  reading.needs_labels = false;
  TagWriter writer(model, request, reading.notice);
  const auto reader = open_reader(bytes_of(text), "the text", request.reading(*model, reading));
  constexpr std::size_t sentences_at_once = 64;
  std::vector<Sentence> sentences(sentences_at_once);
  for (std::size_t index = 0, count = sentences_at_once; count == sentences_at_once;
       index += count) {
    allow_interruption();
    for (count = 0; count < sentences_at_once && reader->read(sentences[count]);) ++count;
    writer.add_all(std::span(sentences).first(count), index, "", out);
  }
  writer.end_file("", out);
  out(reader->tail());
}

void ExplainRequest::declare(OptionSet& options) {
  options.text("rival", rival, "LABEL", "The label to compare with, if not the runner-up");
  patterns.declare(options);
  options.some_of(decoding, {"constraints", "pin"});
}

void ExplainRequest::run(Tagger& tagger, const Sentence& sentence, std::span<const int> tokens,
                         const ExplanationVisitor& visit) const {
  const LabelSet& labels = tagger.model().labels;
  std::optional<int> label;
  if (!rival.empty()) label = find_label(labels, rival, "--rival");
  explain_each(tagger, sentence, tokens, label, decoding.resolve(labels).scoring, visit);
}

}  // namespace trellis
