#pragma once

#include <trellis/corpus/writer.hpp>

#include <array>
#include <charconv>
#include <string>
#include <string_view>

// The parts of Writer: a function for each output format, and what they share.
namespace trellis::writing {

/// One sentence to be written.
struct Job {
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

void write_columns(const Job& job, std::string& out);
void write_conllu(const Job& job, std::string& out);
void write_table(const Job& job, std::string& out);
void write_crfsuite(const Job& job, std::string& out);
void write_json(const Job& job, std::string& out);
void write_huggingface(const Job& job, std::string& out);
void write_doccano(const Job& job, std::string& out);

}  // namespace trellis::writing
