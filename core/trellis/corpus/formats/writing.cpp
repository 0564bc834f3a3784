#include <trellis/corpus/formats/writing.hpp>

#include <trellis/corpus/formats/cells.hpp>
#include <trellis/corpus/formats/input.hpp>

#include <cmath>

namespace trellis {

void append_confidence(float confidence, int decimals, std::string& out) {
  if (std::isnan(confidence)) {
    out += "pattern";
  } else {
    append_number(confidence, out, std::chars_format::fixed, decimals);
  }
}

void append_confidence(const WriteJob& job, std::size_t token, std::string& out) {
  append_confidence(job.labelling.token_confidences[token], 4, out);
}

void write_rank(const WriteJob& job, std::string& out) {
  if (job.labelling.rank == 0) return;
  out += "# rank = ";
  append_number(job.labelling.rank, out);
  if (job.labelling.score) {
    out += "\n# score = ";
    append_number(*job.labelling.score, out);
  }
  out += '\n';
}

bool write_comments(const Source& source, std::string& out) {
  bool starts_document = false;
  for (std::size_t index = 0; index < source.asides.size(); ++index) {
    if (source.asides[index].kind != Source::Kind::comment) continue;
    const std::string_view line = source.aside_lines[index];
    starts_document |= line.starts_with("# newdoc");
    if (!line.starts_with("# ")) out += "# ";
    append_inline(line, out);
    out += '\n';
  }
  return starts_document;
}

void begin_table(const WriteJob& job, char separator, std::string& out) {
  const bool is_start = job.labelling.index == 0 && job.labelling.rank <= 1;
  if (!is_start || (separator != ',' && separator != ';')) return;
  bool is_needed = job.options.marks_encoding;
  for (std::size_t token = 0; token < job.sentence.size(); ++token) {
    is_needed |= !is_ascii(job.word(token));
  }
  if (is_needed) out += byte_order_mark;
}

void append_table_cell(std::string_view cell, char separator, std::string& out) {
  // Any separator is quoted, since a spreadsheet may split at another than ours.
  const bool is_quoted = cell.empty() ||
                         cell.find_first_of("\",;\t\r\n") != std::string_view::npos ||
                         cell.find(separator) != std::string_view::npos || cell.starts_with(' ') ||
                         cell.ends_with(' ');
  if (is_quoted) out += '"';
  if (is_formula(cell)) out += '\'';
  for (const char byte : cell) out.append(byte == '"' ? 2 : 1, byte);
  if (is_quoted) out += '"';
}

void append_prediction(const WriteJob& job, std::size_t token, char separator, bool in_table,
                       std::string& out) {
  if (!job.has_labels()) return;
  out += separator;
  if (in_table && separator != ' ') {
    append_table_cell(job.label(token), separator, out);
  } else {
    append_inline(job.label(token), out, separator == ' ' ? '_' : ' ');
  }
  if (job.labelling.token_confidences.empty()) return;
  out += separator;
  append_confidence(job, token, out);
}

}  // namespace trellis
