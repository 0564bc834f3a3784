#pragma once

#include <trellis/base/error.hpp>
#include <trellis/corpus/formats/grid/grid.hpp>
#include <trellis/corpus/reader.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// Which cells of a row go where in a Sentence.
struct ColumnPlan {
  std::vector<std::size_t> inputs;  ///< The word's column, then the other input columns.
  std::optional<std::size_t> label;
  std::size_t needed = 0;  ///< The fewest cells that hold them all.
  Layout layout;
  ReadingChoices choices;
  std::string word_prefix;  ///< What stands before every word, as WikiANN's "en:" does.
};

/// What is known of a file's columns before choosing among them.
struct ColumnFacts {
  Format format = Format::columns;
  const Grid& grid;
  std::span<const std::string> header;  ///< Empty if there is none.
  std::vector<std::size_t> ids;  ///< In order: columns that number rows, sentences or documents.
  Location where;
};

/// Takes the word and label columns from the user's options, or else from a model's layout if it
/// fits, or else from the header's names, or else from what the columns hold.
ColumnPlan plan_columns(const ColumnFacts& facts, const ReadOptions& options);

/// Names under which tables and JSON exports keep words, and labels, as name_key() spells them and
/// with the likeliest first.
std::span<const std::string_view> word_names();
std::span<const std::string_view> label_names();
/// And whatever else is known of a word, such as its lemma.
std::span<const std::string_view> annotation_names();

/// `column 2` or `column "Tag"`; a column's number stands without quotes.
std::string mention_column(std::string_view name);

/// The message for labels that are integers.
std::string asks_for_label_names();

}  // namespace trellis
