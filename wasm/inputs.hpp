#pragma once

#include <trellis/api/decoding.hpp>

#include <cstddef>
#include <string>
#include <vector>

#include "declared_options.hpp"

// Reads what tagging takes. web/api/types/tagging.ts has the same shapes.
namespace trellis::wasm {

/// A `TokenInput`, with UTF-16 offsets into its words joined by spaces.
Sentence sentence_of(const val& tokens);

/// The options of a call that tags.
struct TagCall {
  /// If the call takes no rules, it refuses them by naming one that does.
  TagCall(const Model& model, const val& given, bool takes_rules = false);

  Decoding decoding;
  TextOptions text;
};

/// The options `constraints` and `pins`, beside `others` that the caller reads.
ScoreOptions score_options_of(const Fields& given, const LabelSet& labels,
                              std::initializer_list<std::string_view> others);

/// The sentences of a JavaScript string, with UTF-16 offsets.
class TextSentences {
 public:
  TextSentences(const val& text, TextOptions options);

  std::size_t token_count() const { return segmentation_.tokens.size(); }
  /// Refills `sentence`; false at the end.
  bool read(Sentence& sentence);

 private:
  std::size_t offset_of(std::size_t byte);

  std::string text_;
  Segmentation segmentation_;
  std::size_t next_sentence_ = 0;
  std::size_t next_token_ = 0;
  std::size_t passed_bytes_ = 0;
  std::size_t passed_units_ = 0;
  std::size_t ascii_end_ = 0;  // From passed_bytes_ up to here, a byte is a unit.
};

}  // namespace trellis::wasm
