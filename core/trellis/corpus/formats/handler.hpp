#pragma once

#include <trellis/corpus/formats/format_reader.hpp>
#include <trellis/corpus/formats/writing.hpp>

namespace trellis {

/// The start of a file whose format is to be recognised.
struct Sample {
  const std::vector<std::string>& lines;
  Grid grid = Grid::of_columns(lines);
};

/// What speaks for a format, from the weakest to the strongest.
enum class Evidence : std::uint8_t {
  none,
  lines,        ///< Any lines may be CoNLL columns.
  wording,      ///< They read as sentences do.
  separators,   ///< They have a table's header or punctuation.
  word_shapes,  ///< Each word has a tag joined to it.
  cell_shapes,  ///< The cells are attributes.
  row_shapes,   ///< The rows have the very cells that the format prescribes.
  signature,    ///< A mark that no other format has.
};

/// All that is particular to one format. Each function is null where the table has no use for it.
struct FormatHandler {
  Evidence (*weigh)(const Sample& sample, const ReadOptions& options) = nullptr;
  std::unique_ptr<Reader> (*open)(Input input, const ReadOptions& options) = nullptr;
  void (*write)(const WriteJob& job, std::string& out) = nullptr;
  std::string_view extension;     ///< Of a file that `convert` writes in this format unasked.
  std::optional<Format> read_as;  ///< The format that gives back the tokens that were written.
  bool holds_comments = false;    ///< And document marks.
  bool holds_records = false;     ///< A text of several sentences as one, with its metadata.
  bool holds_columns = false;     ///< Input columns beside the word.
};

inline const FormatHandler& handler_of(std::string_view name) {
  return *std::ranges::find(format_table, name, &FormatRow::name)->handler;
}

/// A FormatHandler::open for a reader that needs nothing else.
template <typename ReaderClass>
std::unique_ptr<Reader> open_as(Input input, const ReadOptions& options) {
  return std::make_unique<ReaderClass>(std::move(input), options);
}

/// Whether the input starts as JSON does. It consumes nothing.
bool is_json_input(Input& input);

/// The format of a file that the user has not named one for. It consumes nothing.
Format recognise_format(Input& input, const ReadOptions& options);

}  // namespace trellis
