#pragma once

#include <trellis/corpus/formats/writing.hpp>

#include <string>

namespace trellis {

/// `text` in quotes, and escaped.
void append_json_string(std::string_view text, std::string& out);

/// Trellis's own records.
void write_json(const WriteJob& job, std::string& out);

/// The items of that record's "tokens", or of its "spans", with a comma between each two.
void append_json_tokens(const WriteJob& job, std::string& out);
void append_json_spans(const WriteJob& job, std::string& out);
/// Likewise the items of doccano's "label", at the sentence's own offsets.
void append_doccano_spans(const WriteJob& job, std::string& out);

}  // namespace trellis
