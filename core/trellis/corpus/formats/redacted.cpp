// The text with [TYPE] in place of each span. Raw text that was read with
// ReadOptions::keeps_spacing comes back byte for byte, but for what follows its last word, which is
// Reader::tail(). Any other sentence gets a line of its own.
#include <trellis/corpus/formats/handler.hpp>

namespace trellis {
namespace {

void write_redacted(const WriteJob& job, std::string& out) {
  const Source& source = job.sentence.source;
  if (source.has_spacing) out += source.before;
  auto span = job.labelling.spans.begin();
  for (int token = 0; token < std::ssize(job.sentence);) {
    out += job.gap(token);
    if (span == job.labelling.spans.end() || span->begin != token) {
      out += job.word(token++);
      continue;
    }
    ((out += '[') += job.labels.type_name(span->type)) += ']';
    token = (span++)->end;
  }
  if (!source.has_spacing) out += '\n';
}

}  // namespace

const FormatHandler redacted_format{.write = write_redacted};

}  // namespace trellis
