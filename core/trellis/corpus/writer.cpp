#include <trellis/corpus/writer.hpp>

#include <trellis/corpus/formats/conllu.hpp>
#include <trellis/corpus/formats/writing.hpp>

#include <algorithm>

namespace trellis {
namespace {

/// The CoNLL-U column that suits labels which were not learnt from one.
std::string conllu_column_for(const LabelSet& labels) {
  constexpr auto universal = std::to_array<std::string_view>(
      {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
       "PUNCT", "SCONJ", "SYM", "VERB", "X", "_"});
  if (labels.scheme() != Scheme::none) return std::string(conllu::span_column);
  for (int label = 0; label < labels.size(); ++label) {
    if (std::ranges::count(universal, labels.name(label)) == 0) return "xpos";
  }
  return "upos";
}

/// "Ana/PROPN ran/VERB"; for spans, "[Ana PER] ran".
class PrettyWriter {
 public:
  PrettyWriter(const writing::Job& job, std::string& out) : job_(job), out_(out) {}

  void write() {
    const Labelling& labelling = job_.labelling;
    if (labelling.rank > 0) {
      writing::append_number(labelling.rank, out_);
      out_ += ". ";
    }
    if (job_.labels.scheme() == Scheme::none && job_.has_labels()) {
      write_tags();
    } else {
      write_spans();
    }
    if (labelling.rank > 0 && labelling.score) {
      out_ += "  (score ";
      writing::append_number(*labelling.score, out_, std::chars_format::fixed, 2);
      out_ += ')';
    }
    out_ += '\n';
  }

 private:
  void write_tags() {
    for (std::size_t token = 0; token < job_.sentence.size(); ++token) {
      if (token > 0) out_ += ' ';
      writing::append_inline(job_.word(token), out_);
      start_colour(job_.labelling.labels[token]);
      out_ += '/';
      writing::append_inline(job_.label(token), out_);
      write_confidence(job_.labelling.token_confidences, token, '/');
      end_colour();
    }
  }

  void write_spans() {
    const std::span<const Span> spans = job_.labelling.spans;
    std::size_t next = 0;
    for (int token = 0; token < static_cast<int>(job_.sentence.size()); ++token) {
      if (!job_.gap(token).empty()) out_ += ' ';
      if (next < spans.size() && spans[next].begin == token) {
        start_colour(spans[next].type);
        out_ += '[';
      }
      writing::append_inline(job_.word(token), out_);
      if (next == spans.size() || spans[next].end != token + 1) continue;
      const std::string& type = job_.labels.type_name(spans[next].type);
      if (!type.empty()) out_ += ' ';
      writing::append_inline(type, out_);
      write_confidence(job_.labelling.span_confidences, next++, ' ');
      out_ += ']';
      end_colour();
    }
  }

  void write_confidence(std::span<const float> confidences, std::size_t index, char before) {
    if (confidences.empty()) return;
    out_ += before;
    writing::append_number(confidences[index], out_, std::chars_format::fixed, 2);
  }

  void start_colour(int index) {
    constexpr auto colours = std::to_array<std::string_view>(
        {"\x1b[36m", "\x1b[33m", "\x1b[35m", "\x1b[32m", "\x1b[34m", "\x1b[31m"});
    if (job_.options.colour) out_ += colours[index % colours.size()];
  }

  void end_colour() {
    if (job_.options.colour) out_ += "\x1b[0m";
  }

  const writing::Job& job_;
  std::string& out_;
};

void write_slashes(const writing::Job& job, std::string& out) {
  for (std::size_t token = 0; token < job.sentence.size(); ++token) {
    if (token > 0) out += ' ';
    writing::append_inline(job.word(token).empty() ? "_" : job.word(token), out, '_');
    if (!job.has_labels()) continue;
    out += '/';
    writing::append_inline(job.label(token), out, '_');
  }
  out += '\n';
}

}  // namespace

Writer::Writer(const LabelSet& labels, WriteOptions options)
    : labels_(labels), options_(std::move(options)) {
  std::string& column = options_.conllu_column;
  if (column != conllu::span_column && !conllu::find_column(column)) {
    column = conllu_column_for(labels);
  }
}

void Writer::write(const Sentence& sentence, const Labelling& labelling, std::string& out) const {
  const writing::Job job{sentence, labelling, labels_, options_};
  switch (options_.format) {
    case Output::pretty:
      return PrettyWriter(job, out).write();
    case Output::json:
      return write_json(job, out);
    case Output::columns:
      return write_columns(job, out);
    case Output::conllu:
      return write_conllu(job, out);
    case Output::table:
      return write_table(job, out);
    case Output::slash:
      return write_slashes(job, out);
    case Output::crfsuite:
      return write_crfsuite(job, out);
    case Output::huggingface:
      return write_huggingface(job, out);
    case Output::doccano:
      return write_doccano(job, out);
  }
}

}  // namespace trellis
