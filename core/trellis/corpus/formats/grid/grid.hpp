#pragma once

#include <trellis/corpus/formats/cells.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

using Lines = std::span<const std::string>;

/// The first rows of a file, cut into cells, from which readers learn what its columns hold.
class Grid {
 public:
  /// Leaves out blank lines, document marks and, unless `quoted`, markup and what may be comments.
  Grid(std::span<const std::string> lines, char separator, bool quoted = false);

  /// For a file of CoNLL columns: cut at tabs if most rows have one, and else at spaces.
  static Grid of_columns(std::span<const std::string> lines);

  const std::vector<std::vector<std::string>>& rows() const { return rows_; }
  char separator() const { return separator_; }
  /// The commonest number of cells, and the share of rows that have it.
  std::size_t width() const { return width_; }
  double regularity() const { return regularity_; }

  /// Empty past the end of a row.
  std::string_view cell(std::size_t row, std::size_t column) const {
    return column < rows_[row].size() ? std::string_view(rows_[row][column]) : std::string_view();
  }

  /// The share of the column's cells that pass the test; 0 if there are no rows.
  template <typename Test>
  double share(std::size_t column, Test test) const {
    double passed = 0;
    for (std::size_t row = 0; row < rows_.size(); ++row) passed += test(cell(row, column)) ? 1 : 0;
    return rows_.empty() ? 0 : passed / static_cast<double>(rows_.size());
  }

  /// The share of all cells from column `first` on that pass the test.
  template <typename Test>
  double share_of_cells(std::size_t first, Test test) const {
    double passed = 0;
    double count = 0;
    for (const auto& row : rows_) {
      for (std::size_t column = first; column < row.size(); ++column, ++count) {
        passed += test(row[column]) ? 1 : 0;
      }
    }
    return count == 0 ? 0 : passed / count;
  }

  /// Mostly O and labels such as B-PER, in any of the spellings that label_dialects.hpp knows.
  bool holds_span_labels(std::size_t column) const;
  /// Mostly nothing, or a dash or underscore that stands for nothing.
  bool holds_filler(std::size_t column) const;
  /// Numbers that count the rows, from the start of the file or of each sentence.
  bool counts_rows(std::size_t column) const;
  /// Ids, each shared by a run of rows or given on the first row of the run.
  bool groups_rows(std::size_t column) const;
  /// Ids or offsets that rise through each sentence, such as 1-1 1-2 1-3, or 0 5 9.
  bool rises(std::size_t column) const;
  /// An id that all the rows between two blank lines share.
  bool names_blocks(std::size_t column) const;
  /// Whether such an id runs on past blank lines, and so is that of a document and not a sentence.
  bool names_documents(std::size_t column) const;

 private:
  /// The share of the rows that follow no blank line and pass a test against the row above.
  template <typename Test>
  double share_of_steps(std::size_t column, Test test) const;

  std::vector<std::vector<std::string>> rows_;
  std::vector<bool> follows_blank_;  ///< For each row; true of the first.
  char separator_;
  std::size_t width_ = 0;
  double regularity_ = 0;
};

/// A comment such as "# text = ...", which no format takes for a token.
bool is_metadata(std::string_view line);

}  // namespace trellis
