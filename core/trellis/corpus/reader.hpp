#pragma once

#include <trellis/base/options.hpp>
#include <trellis/corpus/format.hpp>
#include <trellis/corpus/sentence.hpp>
#include <trellis/labels/labels.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// Fills the front of a buffer with the next UTF-8 bytes and returns their number, 0 at the end.
/// It may return fewer than fit, as a pipe does.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// `text` must outlive the source.
ByteSource bytes_of(std::string_view text);

/// Receives what the user should know but need not stop for, already located.
using Notice = std::function<void(const std::string&)>;

/// Where a corpus keeps its words and labels. A model remembers that of its training data.
struct Layout {
  Format format = Format::text;
  std::string word_column;   ///< A name, or a number from 0.
  std::string label_column;  ///< Likewise; empty if there are no labels.
  int input_columns = 1;     ///< The size of Sentence::columns.
};

struct ReadOptions {
  std::optional<Format> format;  ///< Recognised from the content if not given.
  std::string word_column;       ///< A name, or a number from 0; empty for the format's default.
  std::string label_column;
  std::optional<Scheme> scheme;          ///< Recognised from the labels if not given.
  std::vector<std::string> label_names;  ///< For labels that are integers.
  /// A model's layout: on the same format, it supplies the columns that are not given above, and
  /// tells a file without gold labels from one with them.
  std::optional<Layout> remembered;
  /// Where the corpus's first file had its labels, which decides among layers in the later ones.
  std::string first_label_column;
  /// Take the last column of labels, as a file of predictions has it, and not the fullest.
  bool takes_last_labels = false;
  bool has_partial_labels = false;  ///< Whether _ is an unknown label, and never stands for O.
  bool needs_labels = true;         ///< False for tagging, where gold labels may be absent.
  bool keeps_rows = false;          ///< Whether to fill Sentence::rows and Sentence::source.
  /// For raw text: keep every byte between sentences, in Source::before and Reader::tail().
  bool keeps_spacing = false;
  /// For raw text, and for text with character spans, where by default the one that fits is taken.
  std::optional<Tokenizer> tokenizer;
  std::optional<SentenceRule> sentences;
  OffsetUnit offset_unit = OffsetUnit::code_points;
  /// What the spans of a JSON export count. By default, the unit in which they fit the text.
  std::optional<OffsetUnit> span_unit;
  /// Widen a span that is off a token boundary, and keep the longest of spans that overlap, with a
  /// notice in place of an error.
  bool repairs_spans = false;
  /// Keep what looks unvisited: a doccano export's tail without spans, and empty brat documents.
  bool keeps_empty = false;
  /// For standoff annotation: the text that it points into, if there is one.
  ByteSource annotated_text;
  /// Unless `format` is given, read raw text, with a notice if it looks like a corpus.
  bool assumes_text = false;
  /// Someone may be waiting for an answer before they send more, so read no further ahead than the
  /// end of a sentence.
  bool live = false;
  Notice notice;
  Notice summary;  ///< Receives the one line that says what a corpus was read as.

  /// Whether a model is about to tag the input, which then has the model's tokens and no spans.
  bool is_for_tagging() const { return !needs_labels && remembered; }

  /// Those that a user chooses.
  void declare(OptionSet& options);
};

/// What a reader chose that a Layout does not say, for the user to check.
struct ReadingChoices {
  std::string words;   ///< Where they came from, as in "column 0"; empty if there is no choice.
  std::string labels;  ///< Likewise.
  std::vector<std::string> other_labels;  ///< What else --label-column could name.
  bool has_unknown_labels = false;        ///< Whether the reader gave some tokens the label ?.
};

/// Streams sentences, and throws an Error with file and line on bad input. Memory is constant, but
/// for XML and for texts with character spans, where one record can overrule another.
class Reader {
 public:
  virtual ~Reader() = default;
  /// Refills `sentence`, never with an empty one; false at the end.
  virtual bool read(Sentence& sentence) = 0;
  /// Known once a sentence has been read.
  virtual Layout layout() const = 0;
  virtual ReadingChoices choices() const { return {}; }
  /// If the file is a table with a header: the names of its sentence ids, of each input column and
  /// of its labels, in that order. One is empty if there is no such column, or no name of its own.
  virtual std::vector<std::string> column_names() const { return {}; }
  /// If the reader spells the labels itself, from character spans: in which scheme.
  virtual std::optional<Scheme> scheme() const { return std::nullopt; }
  /// If the reader cuts text into tokens: with which tokenizer.
  virtual std::optional<Tokenizer> tokenizer() const { return std::nullopt; }
  /// With ReadOptions::keeps_spacing, once all is read: what follows the last word.
  virtual std::string tail() const { return {}; }
};

/// `name` is the file's, for messages.
std::unique_ptr<Reader> open_reader(ByteSource source, std::string name,
                                    const ReadOptions& options);

}  // namespace trellis
