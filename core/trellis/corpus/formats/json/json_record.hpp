#pragma once

#include <trellis/corpus/formats/standoff/character_spans.hpp>
#include <trellis/corpus/formats/writing.hpp>
#include <trellis/corpus/reader.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// One record of a JSON export: either tokens, or a text with spans.
struct JsonRecord {
  std::vector<std::string> words;
  std::vector<std::string> labels;  ///< One for each word, or none.
  AnnotatedText annotated;          ///< If there are no words.
  bool is_labelled = false;
  std::string word_key;  ///< The members that the words and labels came from.
  std::string label_key;
};

/// Reads the object `source`, which starts at `where`, as Hugging Face, doccano, Prodigy, Label
/// Studio or Trellis writes one. A record that its annotator set aside is empty, with a notice.
JsonRecord parse_record(std::string_view source, Location where, const ReadOptions& options);

/// Trellis's own records.
void write_json(const WriteJob& job, std::string& out);

}  // namespace trellis
