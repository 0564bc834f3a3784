#pragma once

#include <trellis/api/labelling/example.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Unlabelled texts in the rows of a table, or in JSON records.
namespace trellis {

struct RowExamples {
  std::vector<Example> examples;
  std::string column;                ///< The one that held the texts.
  std::vector<std::string> columns;  ///< All that could have.
};

/// Whether some record among the first has a list of tokens, or of what may be spans.
bool has_json_lists(std::string_view text, const std::string& name);

/// Whether the file is a table with a text in each row, and not lines that have commas in them.
bool is_table_of_texts(std::string_view text, const std::string& name);

/// An example for each row. Without `column` it takes the one named "text", or else the fullest.
RowExamples read_row_examples(std::string_view text, const std::string& name,
                              const std::string& column);

}  // namespace trellis
