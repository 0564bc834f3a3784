#pragma once

#include <trellis/corpus/formats/format_reader.hpp>

#include <string_view>

// Telling a file's format from its content.
namespace trellis {

/// Whether the input starts as JSON does. It consumes nothing, and reads no more than it must.
bool is_json_input(Input& input);

/// The likeliest format of a file that starts with these lines.
Format recognise_format(Sample sample, const ReadOptions& options);

/// The format of a corpus that `text` clearly looks like, or else Format::text. A line or two of
/// prose passes for many formats, so this asks for more than recognise_format() does.
Format resemblance(std::string_view text, const ReadOptions& options);

}  // namespace trellis
