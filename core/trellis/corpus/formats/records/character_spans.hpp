#pragma once

#include <trellis/corpus/reader.hpp>
#include <trellis/labels/labels.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace trellis {

/// A span as annotation tools export it: by offsets into a text, in a unit that they do not state.
struct CharacterSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string type;
  std::optional<std::string> text;  ///< What it covers, if the export says.
  std::size_t line = 0;             ///< If it has one apart from its text's.
  bool operator==(const CharacterSpan&) const = default;
};

struct AnnotatedText {
  std::string text;
  std::vector<CharacterSpan> spans;
  std::size_t line = 0;
  /// The tokens, in bytes, if the file gives them. They make one sentence, and spans count bytes.
  std::vector<Range> tokens;
  std::optional<SentenceRule> sentences;  ///< If the format says where they end.
  std::optional<OffsetUnit> likely_unit;  ///< What the tool counts, if the tool is known.
};

/// The choices that turn offsets into tokens.
struct SpanReading {
  TextOptions text;
  OffsetUnit unit = OffsetUnit::code_points;
};

/// The reading in which the fewest spans are off a token boundary, among those that `options` leave
/// open. Throws if the unit matters and nothing shows which it is.
SpanReading fit_reading(std::span<const AnnotatedText* const> texts, const ReadOptions& options,
                        std::string_view file);

/// How many spans lie outside the text, or on other text than they quote, counting code points.
std::size_t count_misquoted(const AnnotatedText& annotated);

/// Reports a fault in some spans: as an error, or under --repair-spans as a notice of its repair.
void report_span_fault(Location where, const ReadOptions& options, std::string_view fault,
                       std::string_view repair);

/// The error for a span that is off a token boundary, which another tokenizer might mend.
class TokenizerMisfit : public Error {
 public:
  explicit TokenizerMisfit(const Error& error) : Error(error) {}
};

/// A text in tokens, with its spans in order. No span crosses the end of a sentence.
struct AlignedText {
  Segmentation segmentation;
  std::vector<Span> spans;
  std::vector<std::string> types;  ///< What Span::type indexes.
};

/// Throws on a span that is off a token boundary or overlaps another, unless `options` say to
/// repair it.
AlignedText align_spans(const AnnotatedText& annotated, SpanReading reading,
                        const ReadOptions& options, std::string_view file);

}  // namespace trellis
