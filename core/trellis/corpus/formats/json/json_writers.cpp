// The JSON Lines formats. They are written straight into the output, since building a tree for each
// sentence would cost many times what tagging it does.
#include <trellis/corpus/formats/handler.hpp>
#include <trellis/corpus/formats/json/json_writers.hpp>

#include <cmath>

namespace trellis {
namespace {

void append_escaped(std::string_view text, std::string& out) {
  constexpr std::string_view hex = "0123456789abcdef";
  const auto is_plain = [](unsigned char byte) {
    return byte >= ' ' && byte != '"' && byte != '\\';
  };
  if (std::ranges::all_of(text, is_plain)) {
    out += text;
    return;
  }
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

template <typename Number>
void append_member(std::string_view key, Number value, std::string& out) {
  ((out += ",\"") += key) += "\":";
  if (std::isfinite(value)) {
    append_number(value, out);
  } else {
    out += "null";
  }
}

/// Appends `count` items, each written by `write(index)`.
template <typename Write>
void append_items(std::size_t count, std::string& out, Write write) {
  for (std::size_t index = 0; index < count; ++index) {
    if (index > 0) out += ',';
    write(index);
  }
}

template <typename Write>
void append_array(std::size_t count, std::string& out, Write write) {
  append_items(count, out += '[', write);
  out += ']';
}

/// A sentence's text, and the tokens' places in it. Tokens must be asked for in order.
class TextCursor {
 public:
  enum class Text : std::uint8_t {
    file,      ///< The raw text that the sentence came from, or else its words joined by spaces.
    sentence,  ///< The sentence alone, with its spacing, in UTF-16 units as doccano counts.
  };

  TextCursor(const WriteJob& job, Text text)
      : job_(job),
        uses_offsets_(text == Text::file && !job.sentence.offsets.empty()),
        uses_gaps_(text == Text::sentence || uses_offsets_),
        unit_(text == Text::sentence ? OffsetUnit::utf16 : OffsetUnit::code_points) {}

  Range range(std::size_t token) {
    if (uses_offsets_) return job_.sentence.offsets[token];
    for (; next_ <= token; ++next_) {
      range_.begin = range_.end + length_in(unit_, gap(next_));
      range_.end = range_.begin + length_in(unit_, job_.word(next_));
    }
    return range_;
  }

  Range range(const Span& span) {
    const std::size_t begin = range(span.begin).begin;
    return {begin, range(span.end - 1).end};
  }

  void append_text(std::size_t begin, std::size_t end, std::string& out) const {
    for (std::size_t token = begin; token < end; ++token) {
      if (token > begin) append_escaped(gap(token), out);
      append_escaped(job_.word(token), out);
    }
  }

 private:
  std::string_view gap(std::size_t token) const {
    return uses_gaps_ || token == 0 ? job_.gap(token) : " ";
  }

  const WriteJob& job_;
  bool uses_offsets_;
  bool uses_gaps_;
  OffsetUnit unit_;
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
    append_json_string(job.word(token), out);
  });
  if (job.has_labels()) {
    append_array(job.sentence.size(), out += ",\"tags\":", [&](std::size_t token) {
      append_json_string(job.label(token), out);
    });
  }
  end_record(job.labelling, out);
}

/// doccano's spans, moved on by `start`. Labels that make no spans become a span for each token.
void append_triples(const WriteJob& job, TextCursor& cursor, std::size_t start, std::string& out) {
  const bool by_token = job.labels.scheme() == Scheme::none && job.has_labels();
  const std::span<const Span> spans = job.labelling.spans;
  append_items(by_token ? job.sentence.size() : spans.size(), out, [&](std::size_t index) {
    const Range range = by_token ? cursor.range(index) : cursor.range(spans[index]);
    append_number(start + range.begin, out += '[');
    append_number(start + range.end, out += ',');
    append_json_string(by_token ? job.label(index) : job.labels.type_name(spans[index].type),
                       out += ',');
    out += ']';
  });
}

void write_doccano(const WriteJob& job, std::string& out) {
  TextCursor cursor(job, TextCursor::Text::sentence);
  const Source& source = job.sentence.source;
  const std::string_view before = source.continues_text ? std::string_view() : source.before;
  append_escaped(before, ((out += '{') += source.members) += "\"text\":\"");
  cursor.append_text(0, job.sentence.size(), out);
  append_escaped(source.after, out);
  out += '"';
  const std::size_t start = length_in(OffsetUnit::utf16, before);
  append_triples(job, cursor, start, out += ",\"label\":[");
  end_record(job.labelling, out += ']');
}

}  // namespace

void append_json_string(std::string_view text, std::string& out) {
  append_escaped(text, out += '"');
  out += '"';
}

void append_json_tokens(const WriteJob& job, std::string& out) {
  const Labelling& labelling = job.labelling;
  TextCursor tokens(job, TextCursor::Text::file);
  append_items(job.sentence.size(), out, [&](std::size_t token) {
    append_json_string(job.word(token), out += "{\"text\":");
    append_range(tokens.range(token), out);
    if (job.has_labels()) append_json_string(job.label(token), out += ",\"label\":");
    if (!labelling.token_confidences.empty() && !std::isnan(labelling.token_confidences[token])) {
      append_member("confidence", labelling.token_confidences[token], out);
    }
    out += '}';
  });
}

void append_json_spans(const WriteJob& job, std::string& out) {
  const Labelling& labelling = job.labelling;
  TextCursor spans(job, TextCursor::Text::file);
  append_items(labelling.spans.size(), out, [&](std::size_t index) {
    const Span& span = labelling.spans[index];
    spans.append_text(span.begin, span.end, out += "{\"text\":\"");
    append_range(spans.range(span), out += '"');
    append_json_string(job.labels.type_name(span.type), out += ",\"type\":");
    if (!labelling.span_is_match.empty() && labelling.span_is_match[index] != 0) {
      out += ",\"pattern\":true";
    } else if (!labelling.span_confidences.empty()) {
      append_member("confidence", labelling.span_confidences[index], out);
    }
    out += '}';
  });
}

void append_doccano_spans(const WriteJob& job, std::string& out) {
  TextCursor cursor(job, TextCursor::Text::file);
  append_triples(job, cursor, 0, out);
}

void write_json(const WriteJob& job, std::string& out) {
  append_json_tokens(job, out += "{\"tokens\":[");
  append_json_spans(job, out += "],\"spans\":[");
  out += ']';
  if (job.labelling.score) append_member("score", *job.labelling.score, out);
  end_record(job.labelling, out);
}

const FormatHandler huggingface_format{
    .write = write_huggingface, .extension = ".jsonl", .read_as = Format::json};
const FormatHandler doccano_format{.write = write_doccano, .holds_records = true};

}  // namespace trellis
