#pragma once

#include <trellis/corpus/reader.hpp>

#include <functional>
#include <string>
#include <string_view>

namespace trellis::cli {

/// `source`, converted from the encoding of that name, as iconv spells it; unchanged if the name is
/// empty. Bytes that do not fit the encoding are an Error with `name` and their line.
ByteSource as_utf8(ByteSource source, const std::string& name, const std::string& encoding);

/// Turns pieces of UTF-8, each of whole characters, into another encoding.
using TextEncoder = std::function<std::string(std::string_view)>;
TextEncoder encoder_into(const std::string& encoding);

/// "utf-16" as "utf-16be" or "utf-16le", if `opening` is a mark of either. Under those names the
/// mark is read and written as text. Any other name comes back as it is.
std::string with_byte_order(const std::string& encoding, std::string_view opening);

}  // namespace trellis::cli
