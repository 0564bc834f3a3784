#pragma once

#include <trellis/corpus/formats/table/text_rows.hpp>
#include <trellis/text/tokenizer.hpp>

#include <span>
#include <string>
#include <string_view>

// Replaces parts of a row's text where they lie in its source, so that no other byte changes.
namespace trellis {

/// Bytes of a text that give way to "[type]".
struct Redaction {
  Range bytes;
  std::string_view type;
};

/// Appends the row, with these parts of one cell redacted. They are in order.
void append_redacted_row(const TextRow& row, char separator, std::size_t column,
                         std::span<const Redaction> parts, std::string& out);

/// The same for a valid JSON record, in which `text` is the value of `path`, such as data.text.
void append_redacted_record(std::string_view record, std::string_view path, std::string_view text,
                            std::span<const Redaction> parts, std::string& out);

}  // namespace trellis
