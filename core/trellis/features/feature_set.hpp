#pragma once

#include <trellis/features/lexicon.hpp>
#include <trellis/features/template.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace trellis {

/// A template bound to its word lists and clusters, and planned for speed: each distinct chain of
/// transforms on a column (a view) is worked out once for each distinct cell, however many lines
/// read it.
struct FeatureSet {
  /// An input column, and the views that lines take of it.
  struct Column {
    int index = 0;
    std::vector<std::vector<Transform>> views;
  };
  /// A cell of a line, resolved.
  struct Read {
    Cell::Kind kind = Cell::Kind::text;
    int row = 0;
    std::size_t source = 0;  ///< Which of `columns`, or of `lists`; for a number, the input column.
    std::size_t view = 0;
  };
  struct Line {
    const TemplateLine* written = nullptr;
    std::uint64_t seed = 0;
    std::vector<Read> reads;
    bool is_real_valued = false;
  };
  using Lines = std::vector<Line>;

  /// Throws, with the template's line, if it names a list or clusters that are not given.
  explicit FeatureSet(Template features, std::vector<WordList> word_lists = {},
                      Clusters word_clusters = {});
  FeatureSet(const FeatureSet&) = delete;
  FeatureSet& operator=(const FeatureSet&) = delete;

  Template written;
  std::vector<WordList> lists;
  Clusters clusters;

  std::vector<Column> columns;  ///< The first is always the words, and its first view `lower`.
  Lines nodes;
  Lines edges;
  int reach = 0;                  ///< The furthest that a line reads from its token.
  std::size_t input_columns = 1;  ///< How many columns a sentence must have.
  bool reads_attributes = false;

 private:
  Read resolve(const Cell& cell, const TemplateLine& line);
};

}  // namespace trellis
