#pragma once

#include <trellis/corpus/sentence.hpp>
#include <trellis/labels/labels.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace trellis {

/// What is to be said of one sentence.
struct Labelling {
  std::span<const int> labels;  ///< One for each token; or none, to write the words alone.
  std::span<const Span> spans;
  std::span<const float> token_confidences;  ///< Empty unless asked for.
  std::span<const float> span_confidences;   ///< Likewise; one for each span.
  std::optional<double> score;
  int rank = 0;  ///< From 1 in a list of the n best; otherwise 0.
  /// How many sentences come before this one in the output. A table numbers its sentences by it,
  /// and puts its header before the first.
  std::size_t index = 0;
  /// For each span, 1 if a pattern gave it; or empty. What a pattern gave has NaN as its
  /// confidence.
  std::span<const std::uint8_t> span_is_match;
};

struct WriteOptions {
  Output format = Output::columns;
  bool colour = false;  ///< Whether `pretty` may use a terminal's colours.
  /// Where CoNLL-U takes the labels: Layout::label_column, if they were learnt from CoNLL-U. If
  /// empty, spans go in MISC as NER=, universal tags in UPOS, and other labels in XPOS.
  std::string conllu_column;
  char separator = ',';  ///< Between the cells of a table.
  /// Start a CSV file with a byte order mark, without which Excel garbles all that is not ASCII.
  /// Otherwise it gets one only if its first sentence needs it.
  bool marks_encoding = false;
  std::vector<std::string> column_names;  ///< For a table: Corpus::column_names, if it has any.
};

/// Formats sentences. It keeps no state, so threads may share one. To have the input's own rows
/// and comments written back, read with ReadOptions::keeps_rows.
class Writer {
 public:
  /// `labels` must outlive the writer.
  Writer(const LabelSet& labels, WriteOptions options);

  /// Appends the sentence and its last line end to `out`, allocating nothing for each token.
  void write(const Sentence& sentence, const Labelling& labelling, std::string& out) const;

  /// The one that was asked for, or else the one that suits the labels.
  const std::string& conllu_column() const { return options_.conllu_column; }

 private:
  const LabelSet& labels_;
  WriteOptions options_;
  const FormatHandler& handler_;
};

}  // namespace trellis
