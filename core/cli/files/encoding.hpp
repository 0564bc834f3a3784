#pragma once

#include <trellis/corpus/reader.hpp>

#include <string>

namespace trellis::cli {

/// `source`, converted from the encoding that iconv knows by that name; unchanged if the name is
/// empty. Bytes that do not fit the encoding are an Error with `name` and their line.
ByteSource as_utf8(ByteSource source, const std::string& name, const std::string& encoding);

}  // namespace trellis::cli
