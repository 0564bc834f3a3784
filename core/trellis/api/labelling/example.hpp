#pragma once

#include <trellis/corpus/sentence.hpp>
#include <trellis/labels/labels.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What a person labels in one go. Its spans point into its text, and not at tokens, so they
// outlast a change of tokenizer.
namespace trellis {

/// A span or, where labels make no spans, one token's label.
struct Mark {
  Range bytes;
  std::string type;
  std::optional<float> confidence;
};

struct Example {
  std::string text;
  std::vector<Range> tokens;  ///< In bytes. Empty where a tokenizer is still to find them.
  std::vector<Mark> marks;    ///< In order, and on the edges of tokens.
  bool is_labelled = false;   ///< Whether the marks are all that there is to mark.
  std::string members;        ///< Its record's id and metadata, as Source::members has them.
  std::optional<std::size_t> origin;  ///< Its index in the corpus that it was a sentence of.

  std::string_view word(std::size_t token) const {
    return std::string_view(text).substr(tokens[token].begin, tokens[token].size());
  }
};

/// The example's words and spacing, with no labels.
Sentence sentence_of_example(const Example& example);

/// The labels that spell its marks. Those that `labels` lacks are added.
std::vector<int> spell_marks(const Example& example, LabelSet& labels);

/// The marks that `path` spells on these tokens.
std::vector<Mark> marks_of_path(std::span<const Range> tokens, std::span<const int> path,
                                const LabelSet& labels);

/// Equal for two examples whose words differ at most in case, spacing and typography.
std::uint64_t repeat_key(const Example& example);

/// Equal for words that teach a model the same: as above, and any digit stands for any other.
std::uint32_t variety_key(std::string_view word);

}  // namespace trellis
