#pragma once

#include <trellis/base/names.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace trellis {

enum class Tokenizer : std::uint8_t { ud, penn, fine, whitespace, characters };
inline constexpr Names<Tokenizer, 5> tokenizer_names{
    "tokenizer", {"ud", "penn", "fine", "whitespace", "characters"}};

/// Where sentences end: where the punctuation says so, at each line end, or at each empty line.
enum class SentenceRule : std::uint8_t { automatic, lines, paragraphs };
inline constexpr Names<SentenceRule, 3> sentence_rule_names{"sentence rule",
                                                            {"auto", "lines", "paragraphs"}};

struct TextOptions {
  Tokenizer tokenizer = Tokenizer::ud;
  SentenceRule sentences = SentenceRule::automatic;
};

/// A half-open range of offsets into a text.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::size_t size() const { return end - begin; }
  bool operator==(const Range&) const = default;
};

/// A text cut into tokens and sentences.
struct Segmentation {
  std::vector<Range> tokens;               ///< Byte offsets.
  std::vector<std::size_t> sentence_ends;  ///< For each sentence, the index past its last token.
};

/// Replaces `out`, in time linear in `text`, which must be valid UTF-8. No sentence is empty.
void segment(std::string_view text, TextOptions options, Segmentation& out);

/// For text that arrives in pieces: like segment(), but gives only the sentences that no more text
/// could change, and returns the number of bytes that they use up. Call it again on the rest with
/// more text appended, and call segment() on what is left at the end: together the results are
/// those of the whole text. `text` may end in the middle of a code point. What is left over is
/// bounded, whatever the text.
std::size_t segment_settled(std::string_view text, TextOptions options, Segmentation& out);

/// What offsets count: the CLI gives code points, and JavaScript UTF-16 units.
enum class OffsetUnit : std::uint8_t { bytes, code_points, utf16 };

/// The length of valid UTF-8 `text` in `unit`.
std::size_t length_in(OffsetUnit unit, std::string_view text);

}  // namespace trellis
