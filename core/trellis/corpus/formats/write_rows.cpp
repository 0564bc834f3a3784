// The formats that give each token a line.
#include <trellis/corpus/formats/cells.hpp>
#include <trellis/corpus/formats/conllu.hpp>
#include <trellis/corpus/formats/writing.hpp>

#include <algorithm>

namespace trellis::writing {
namespace {

constexpr int confidence_digits = 4;

void append_confidence(const Job& job, std::size_t token, std::string& out) {
  append_number(job.labelling.token_confidences[token], out, std::chars_format::fixed,
                confidence_digits);
}

/// Comments that tell the members of an n-best list apart.
void write_rank(const Job& job, std::string& out) {
  if (job.labelling.rank == 0) return;
  out += "# rank = ";
  append_number(job.labelling.rank, out);
  if (job.labelling.score) {
    out += "\n# score = ";
    append_number(*job.labelling.score, out);
  }
  out += '\n';
}

/// Writes the comments above a sentence whose rows are made anew; whether one starts a document.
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

/// Gives the source's lines in their order, to one function for rows and another for the rest.
template <typename WriteRow, typename WriteAside>
void write_back(const Job& job, std::string& out, WriteRow write_row, WriteAside write_aside) {
  const Source& source = job.sentence.source;
  std::size_t aside = 0;
  for (std::size_t token = 0; token <= job.sentence.size(); ++token) {
    for (; aside < source.asides.size() && source.asides[aside].token == token; ++aside) {
      const Source::Kind kind = source.asides[aside].kind;
      const bool is_repeat = kind == Source::Kind::header || kind == Source::Kind::document_start;
      if (is_repeat && job.labelling.rank > 1) continue;
      out += source.aside_lines[aside];
      write_aside(kind);
      out += '\n';
    }
    if (token == 0 && source.format != Format::table) write_rank(job, out);
    if (token < job.sentence.size()) write_row(token);
    out += '\n';
  }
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

void append_prediction(const Job& job, std::size_t token, char separator, bool in_table,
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

/// What repeat_rows() gives for rows and labels alone, into memory that is claimed just once.
void repeat_plain_rows(const Job& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  const char separator = sentence.source.separator;
  const char blank = separator == ' ' ? '_' : ' ';
  std::size_t size = sentence.rows.bytes() + 2 * sentence.size() + 1;
  for (const int label : job.labelling.labels) size += job.labels.name(label).size();
  out.resize(out.size() + size, '\n');
  char* next = out.data() + out.size() - size;
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    next = std::ranges::copy(sentence.rows[token], next).out;
    *next++ = separator;
    for (const char byte : job.label(token)) *next++ = inline_byte(byte, blank);
    ++next;
  }
}

void repeat_rows(const Job& job, std::string& out) {
  const char separator = job.sentence.source.separator;
  const bool in_table = job.sentence.source.format == Format::table;
  if (!in_table && job.has_labels() && job.sentence.source.asides.empty() &&
      job.labelling.token_confidences.empty() && job.labelling.rank == 0) {
    return repeat_plain_rows(job, out);
  }
  const auto write_row = [&](std::size_t token) {
    out += job.sentence.rows[token];
    append_prediction(job, token, separator, in_table, out);
  };
  // Scorers expect these lines to have as many cells as the rest.
  const auto write_aside = [&](Source::Kind kind) {
    const bool is_header = kind == Source::Kind::header;
    if (!job.has_labels() || (!is_header && kind != Source::Kind::document_start)) return;
    (out += separator) += is_header ? "predicted" : "O";
    if (job.labelling.token_confidences.empty()) return;
    (out += separator) += is_header ? "confidence" : "1";
  };
  write_back(job, out, write_row, write_aside);
}

/// Appends MISC: the cell as it was, with the span label or the confidence that the job adds.
void append_misc(const Job& job, std::size_t token, std::string_view old, bool takes_label,
                 std::string& out) {
  const std::size_t start = out.size();
  const auto separate = [&] { out.append(out.size() > start ? 1 : 0, '|'); };
  const std::string_view item = takes_label ? conllu::find_span_item(old) : "";
  const std::size_t before = item.empty() ? old.size() : item.data() - old.data();
  if (old != "_") out += old.substr(0, before);
  if (takes_label) {
    if (item.empty()) separate();
    out += conllu::span_key;
    append_inline(job.label(token), out);
    out += old.substr(before + item.size());
  }
  if (!job.labelling.token_confidences.empty()) {
    separate();
    out += "Confidence=";
    append_confidence(job, token, out);
  }
  if (out.size() == start) out += '_';
}

/// Appends the cells from column `first` on, of which `rest` has the old text, with the label in
/// its place.
void append_conllu_cells(const Job& job, std::size_t token, std::size_t first,
                         std::string_view rest, std::size_t label_column, std::string& out) {
  for (std::size_t column = first; column < conllu::misc; ++column) {
    const std::string_view cell = rest.substr(0, rest.find('\t'));
    rest.remove_prefix(std::min(cell.size() + 1, rest.size()));
    if (column == label_column && job.has_labels()) {
      append_inline(job.label(token), out);
    } else {
      out += cell.empty() ? "_" : cell;
    }
    out += '\t';
  }
  const bool takes_label = label_column == conllu::misc && job.has_labels();
  append_misc(job, token, rest.substr(0, rest.find('\t')), takes_label, out);
}

void append_item_name(std::string_view name, std::string& out) {
  for (const char byte : name) {
    if (byte == ':' || byte == '\\') out += '\\';
    out += inline_byte(byte);
  }
}

}  // namespace

void write_columns(const Job& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  if (!sentence.rows.empty()) return repeat_rows(job, out);
  if (!write_comments(sentence.source, out) && sentence.starts_document) out += "-DOCSTART-\tO\n\n";
  write_rank(job, out);
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    append_inline(job.word(token), out);
    for (const StringList& column : std::span(sentence.columns).subspan(1)) {
      append_inline(column[token].empty() ? "_" : column[token], out += '\t');
    }
    if (!sentence.labels.empty()) append_inline(sentence.labels[token], out += '\t');
    append_prediction(job, token, '\t', false, out);
    out += '\n';
  }
  out += '\n';
}

void write_conllu(const Job& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  const std::size_t column = conllu::find_column(job.options.conllu_column).value_or(conllu::misc);
  if (sentence.source.format == Format::conllu && !sentence.rows.empty()) {
    const auto write_row = [&](std::size_t token) {
      append_conllu_cells(job, token, 0, sentence.rows[token], column, out);
    };
    return write_back(job, out, write_row, [](Source::Kind) {});
  }
  const std::size_t start = out.size();
  if (!write_comments(sentence.source, out) && sentence.starts_document) out += "# newdoc\n";
  if (out.find("# sent_id", start) == std::string::npos) {
    append_number(job.labelling.index + 1, out += "# sent_id = ");
    if (job.labelling.rank > 0) append_number(job.labelling.rank, out += '-');
    out += '\n';
  }
  if (out.find("# text =", start) == std::string::npos) {
    out += "# text = ";
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      if (!job.gap(token).empty()) out += ' ';
      append_inline(job.word(token), out);
    }
    out += '\n';
  }
  write_rank(job, out);
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    append_number(token + 1, out);
    append_inline(job.word(token).empty() ? "_" : job.word(token), out += '\t');
    const bool is_joined = token + 1 < sentence.size() && job.gap(token + 1).empty();
    append_conllu_cells(job, token, conllu::form + 1,
                        is_joined ? "\t\t\t\t\t\t\tSpaceAfter=No" : "", column, out += '\t');
    out += '\n';
  }
  out += '\n';
}

void write_table(const Job& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  const Labelling& labelling = job.labelling;
  const char separator = job.options.separator;
  if (labelling.index == 0 && labelling.rank <= 1) {
    out += "sentence";
    if (labelling.rank > 0) (out += separator) += "rank";
    (out += separator) += "word";
    for (std::size_t column = 1; column < sentence.columns.size(); ++column) {
      append_number(column, (out += separator) += "column");
    }
    if (!sentence.labels.empty()) (out += separator) += "gold";
    if (job.has_labels()) (out += separator) += "label";
    if (!labelling.token_confidences.empty()) (out += separator) += "confidence";
    out += '\n';
  }
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    append_number(labelling.index + 1, out);
    if (labelling.rank > 0) append_number(labelling.rank, out += separator);
    for (const StringList& column : sentence.columns) {
      append_table_cell(column[token], separator, out += separator);
    }
    if (!sentence.labels.empty()) {
      append_table_cell(sentence.labels[token], separator, out += separator);
    }
    append_prediction(job, token, separator, true, out);
    out += '\n';
  }
}

void write_crfsuite(const Job& job, std::string& out) {
  const Sentence& sentence = job.sentence;
  const Attributes& attributes = sentence.attributes;
  if (sentence.weight != 1) {
    append_number(sentence.weight, out += "@weight:");
    out += '\n';
  }
  for (std::size_t token = 0; token < sentence.size(); ++token) {
    if (job.has_labels()) append_item_name(job.label(token), out);
    if (sentence.source.format != Format::crfsuite) {
      append_item_name(job.word(token), out += "\tw[0]=");
    }
    for (std::size_t column = 1; column < sentence.columns.size(); ++column) {
      append_number(column, out += "\tcolumn");
      append_item_name(sentence.columns[column][token], out += '=');
    }
    const Range range = attributes.empty() ? Range{} : attributes.of(token);
    for (std::size_t index = range.begin; index < range.end; ++index) {
      append_item_name(attributes.names[index], out += '\t');
      if (attributes.values[index] != 1) append_number(attributes.values[index], out += ':');
    }
    out += '\n';
  }
  out += '\n';
}

}  // namespace trellis::writing
