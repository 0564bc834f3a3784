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
};

struct AnnotatedText {
  std::string text;
  std::vector<CharacterSpan> spans;
  std::size_t line = 0;
};

/// The choices that turn offsets into tokens.
struct SpanReading {
  TextOptions text;
  OffsetUnit unit = OffsetUnit::code_points;
};

/// The reading in which the fewest spans are off a token boundary, among those that `options` leave
/// open. Throws if the unit matters and nothing shows which it is.
SpanReading fit_reading(std::span<const AnnotatedText> texts, const ReadOptions& options,
                        std::string_view file);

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
