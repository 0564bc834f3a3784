#pragma once

#include <trellis/corpus/writer.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <string_view>

// What the formats' writers share.
namespace trellis {

/// One sentence to be written.
struct WriteJob {
  const Sentence& sentence;
  const Labelling& labelling;
  const LabelSet& labels;
  const WriteOptions& options;

  bool has_labels() const { return !labelling.labels.empty(); }
  std::string_view word(std::size_t token) const { return sentence.words()[token]; }
  std::string_view label(std::size_t token) const { return labels.name(labelling.labels[token]); }
  /// What stood before the token in its text; for a corpus, a space.
  std::string_view gap(std::size_t token) const {
    if (token == 0) return "";
    return sentence.gaps.empty() ? " " : sentence.gaps[token];
  }
};

/// The shortest digits that read back as `value`, or those that a format and a precision ask for.
template <typename Number, typename... Style>
void append_number(Number value, std::string& out, Style... style) {
  std::array<char, 328> digits;  // The largest double in full.
  out.append(digits.data(),
             std::to_chars(digits.data(), digits.data() + digits.size(), value, style...).ptr);
}

/// `blank` for a control character or a space, so that text stays one cell of one line, and cannot
/// drive a terminal.
constexpr char inline_byte(char byte, char blank = ' ') {
  return static_cast<unsigned char>(byte) <= ' ' ? blank : byte;
}

inline void append_inline(std::string_view text, std::string& out, char blank = ' ') {
  for (const char byte : text) out += inline_byte(byte, blank);
}

inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

/// A confidence with that many decimals, or "pattern" for what a pattern gave.
void append_confidence(float confidence, int decimals, std::string& out);
void append_confidence(const WriteJob& job, std::size_t token, std::string& out);
/// Appends the byte order mark, if this is the start of a CSV file that should have one.
void begin_table(const WriteJob& job, char separator, std::string& out);
/// Quoted as in RFC 4180, and with an apostrophe before what a spreadsheet would run as a formula.
void append_table_cell(std::string_view cell, char separator, std::string& out);
/// The cells that follow a row's own: its label and, if asked for, its confidence.
void append_prediction(const WriteJob& job, std::size_t token, char separator, bool in_table,
                       std::string& out);
/// Comments that tell the members of an n-best list apart.
void write_rank(const WriteJob& job, std::string& out);
/// Writes the comments above a sentence whose rows are made anew; whether one starts a document.
bool write_comments(const Source& source, std::string& out);

/// Gives the source's lines in their order, to one function for rows and another for the rest.
template <typename WriteRow, typename WriteAside>
void write_back(const WriteJob& job, std::string& out, WriteRow write_row, WriteAside write_aside) {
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

}  // namespace trellis
