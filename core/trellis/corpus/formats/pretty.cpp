#include <trellis/corpus/formats/handler.hpp>

namespace trellis {
namespace {

/// "Ana/PROPN ran/VERB"; for spans, "[Ana PER] ran".
class PrettyWriter {
 public:
  PrettyWriter(const WriteJob& job, std::string& out) : job_(job), out_(out) {}

  void write() {
    const Labelling& labelling = job_.labelling;
    if (labelling.rank > 0) {
      append_number(labelling.rank, out_);
      out_ += ". ";
    }
    if (job_.labels.scheme() == Scheme::none && job_.has_labels()) {
      write_tags();
    } else {
      write_spans();
    }
    if (labelling.rank > 0 && labelling.score) {
      out_ += "  (score ";
      append_number(*labelling.score, out_, std::chars_format::fixed, 2);
      out_ += ')';
    }
    out_ += '\n';
  }

 private:
  void write_tags() {
    for (std::size_t token = 0; token < job_.sentence.size(); ++token) {
      if (token > 0) out_ += ' ';
      append_inline(job_.word(token), out_);
      start_colour(job_.labelling.labels[token]);
      out_ += '/';
      append_inline(job_.label(token), out_);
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
      append_inline(job_.word(token), out_);
      if (next == spans.size() || spans[next].end != token + 1) continue;
      const std::string& type = job_.labels.type_name(spans[next].type);
      if (!type.empty()) out_ += ' ';
      append_inline(type, out_);
      write_confidence(job_.labelling.span_confidences, next++, ' ');
      out_ += ']';
      end_colour();
    }
  }

  void write_confidence(std::span<const float> confidences, std::size_t index, char before) {
    if (confidences.empty()) return;
    out_ += before;
    append_confidence(confidences[index], 2, out_);
  }

  void start_colour(int index) {
    constexpr auto colours = std::to_array<std::string_view>(
        {"\x1b[36m", "\x1b[33m", "\x1b[35m", "\x1b[32m", "\x1b[34m", "\x1b[31m"});
    if (job_.options.colour) out_ += colours[index % colours.size()];
  }

  void end_colour() {
    if (job_.options.colour) out_ += "\x1b[0m";
  }

  const WriteJob& job_;
  std::string& out_;
};

}  // namespace

const FormatHandler pretty_format{
    .write = [](const WriteJob& job, std::string& out) { PrettyWriter(job, out).write(); }};

}  // namespace trellis
