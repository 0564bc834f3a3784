#pragma once

#include <trellis/corpus/formats/json/json_cutter.hpp>
#include <trellis/corpus/formats/json/row_redaction.hpp>
#include <trellis/corpus/formats/table/text_rows.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

/// JSON records or the rows of a table, each with a text, to be written back with one more member
/// or cell and otherwise byte for byte. One thread reads; any may call the const functions.
class RowFile {
 public:
  /// Reads as far as the header. `added` is the name of what each row gains; if the file has that
  /// already, it gets "predicted_" before it; if it is empty, the rows are to be redacted.
  /// Throws if there is no column `text_column`.
  RowFile(Input input, std::optional<Format> format, std::string text_column, std::string added);

  /// What comes before the first row: the header with its new name, or the bracket of a list.
  const std::string& opening() const { return opening_; }
  /// What comes after the last.
  std::string_view closing() const { return is_list_ ? "\n]\n" : ""; }
  /// For redacted rows, in place of closing(), once all are read: the rest of the file.
  const std::string& tail() const { return skipped_; }
  const std::string& name() const { return input_.name(); }

  bool read(TextRow& row);
  /// A row's text, and the name under which it can take the addition.
  struct Content {
    std::string text;
    std::string key;
  };
  Content content_of(const TextRow& row) const;
  /// Appends the row with `value`, which is JSON. `index` counts the rows written before it.
  void write(const TextRow& row, const Content& content, std::string_view value, std::size_t index,
             std::string& out) const;
  void write_redacted(const TextRow& row, const Content& content, std::span<const Redaction> parts,
                      std::string& out) const;
  /// Appends the row as a line for doccano to import. Spans that it already has there are kept.
  void write_for_doccano(const TextRow& row, const Content& content, std::string_view spans,
                         std::string& out) const;

 private:
  void read_header();

  Input input_;
  std::string text_column_;
  std::string added_;
  std::string opening_;

  bool is_json_ = false;
  bool is_list_ = false;
  JsonCutter cutter_;
  std::string skipped_;

  char separator_ = ',';
  std::vector<std::string> header_;
  std::string line_end_;
  std::size_t column_ = 0;
};

}  // namespace trellis
