// The JSON Lines formats. They are written straight into the output, since building a tree for each
// sentence would cost many times what tagging it does.
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/json/json_record.hpp>

#include <cmath>

namespace trellis {
namespace {

void append_escaped(std::string_view text, std::string& out) {
  constexpr std::string_view hex = "0123456789abcdef";
  for (const char byte : text) {
    if (byte == '\n') {
      out += "\\n";
    } else if (static_cast<unsigned char>(byte) < ' ') {
      ((out += "\\u00") += hex[byte >> 4]) += hex[byte & 15];
    } else {
      if (byte == '"' || byte == '\\') out += '\\';
      out += byte;
    }
  }
}

void append_string(std::string_view text, std::string& out) {
  append_escaped(text, out += '"');
  out += '"';
}

template <typename Number>
void append_member(std::string_view key, Number value, std::string& out) {
  ((out += ",\"") += key) += "\":";
  if (std::isfinite(value)) {
    append_number(value, out);
  } else {
    out += "null";
  }
}

/// Appends an array of `count` items, each written by `write(index)`.
template <typename Write>
void append_array(std::size_t count, std::string& out, Write write) {
  out += '[';
  for (std::size_t index = 0; index < count; ++index) {
    if (index > 0) out += ',';
    write(index);
  }
  out += ']';
}

/// A sentence's text, and the tokens' places in it. Tokens must be asked for in order.
class TextCursor {
 public:
  enum class Text : std::uint8_t {
    file,      ///< The raw text that the sentence came from, or else its words joined by spaces.
    sentence,  ///< The sentence alone, with the spacing that it had.
  };

  TextCursor(const WriteJob& job, Text text)
      : job_(job),
        uses_offsets_(text == Text::file && !job.sentence.offsets.empty()),
        uses_gaps_(text == Text::sentence || uses_offsets_) {}

  Range range(std::size_t token) {
    if (uses_offsets_) return job_.sentence.offsets[token];
    for (; next_ <= token; ++next_) {
      range_.begin = range_.end + length_in(OffsetUnit::code_points, gap(next_));
      range_.end = range_.begin + length_in(OffsetUnit::code_points, job_.word(next_));
    }
    return range_;
  }

  Range range(const Span& span) {
    const std::size_t begin = range(span.begin).begin;
    return {begin, range(span.end - 1).end};
  }

  void append_text(std::size_t begin, std::size_t end, std::string& out) const {
    out += '"';
    for (std::size_t token = begin; token < end; ++token) {
      if (token > begin) append_escaped(gap(token), out);
      append_escaped(job_.word(token), out);
    }
    out += '"';
  }

 private:
  std::string_view gap(std::size_t token) const {
    return uses_gaps_ || token == 0 ? job_.gap(token) : " ";
  }

  const WriteJob& job_;
  bool uses_offsets_;
  bool uses_gaps_;
  std::size_t next_ = 0;
  Range range_;
};

void append_range(Range range, std::string& out) {
  append_number(range.begin, out += ",\"start\":");
  append_number(range.end, out += ",\"end\":");
}

void end_record(const Labelling& labelling, std::string& out) {
  if (labelling.rank > 0) append_member("rank", labelling.rank, out);
  out += "}\n";
}

void write_huggingface(const WriteJob& job, std::string& out) {
  append_array(job.sentence.size(), out += "{\"tokens\":", [&](std::size_t token) {
    append_string(job.word(token), out);
  });
  if (job.has_labels()) {
    append_array(job.sentence.size(), out += ",\"tags\":", [&](std::size_t token) {
      append_string(job.label(token), out);
    });
  }
  end_record(job.labelling, out);
}

void write_doccano(const WriteJob& job, std::string& out) {
  TextCursor cursor(job, TextCursor::Text::sentence);
  cursor.append_text(0, job.sentence.size(), out += "{\"text\":");
  // Labels that make no spans become a span for each token.
  const bool by_token = job.labels.scheme() == Scheme::none && job.has_labels();
  const std::span<const Span> spans = job.labelling.spans;
  append_array(
      by_token ? job.sentence.size() : spans.size(), out += ",\"label\":", [&](std::size_t index) {
        const Range range = by_token ? cursor.range(index) : cursor.range(spans[index]);
        append_number(range.begin, out += '[');
        append_number(range.end, out += ',');
        append_string(by_token ? job.label(index) : job.labels.type_name(spans[index].type),
                      out += ',');
        out += ']';
      });
  end_record(job.labelling, out);
}

}  // namespace

void write_json(const WriteJob& job, std::string& out) {
  const Labelling& labelling = job.labelling;
  TextCursor tokens(job, TextCursor::Text::file);
  append_array(job.sentence.size(), out += "{\"tokens\":", [&](std::size_t token) {
    append_string(job.word(token), out += "{\"text\":");
    append_range(tokens.range(token), out);
    if (job.has_labels()) append_string(job.label(token), out += ",\"label\":");
    if (!labelling.token_confidences.empty()) {
      append_member("confidence", labelling.token_confidences[token], out);
    }
    out += '}';
  });
  TextCursor spans(job, TextCursor::Text::file);
  append_array(labelling.spans.size(), out += ",\"spans\":", [&](std::size_t index) {
    const Span& span = labelling.spans[index];
    spans.append_text(span.begin, span.end, out += "{\"text\":");
    append_range(spans.range(span), out);
    append_string(job.labels.type_name(span.type), out += ",\"type\":");
    if (!labelling.span_confidences.empty()) {
      append_member("confidence", labelling.span_confidences[index], out);
    }
    out += '}';
  });
  if (labelling.score) append_member("score", *labelling.score, out);
  end_record(labelling, out);
}

const FormatHandler huggingface_format{
    .write = write_huggingface, .extension = ".jsonl", .read_as = Format::json};
const FormatHandler doccano_format{.write = write_doccano};

}  // namespace trellis
