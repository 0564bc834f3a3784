#pragma once

#include <trellis/base/error.hpp>

#include <functional>
#include <string_view>

// For the small files that go with a corpus: templates, word lists, dictionaries.
namespace trellis {

std::string_view trim_blanks(std::string_view text);

/// Removes and returns the text up to the first space or tab.
std::string_view take_field(std::string_view& line);

/// Visits each line that is not blank, trimmed. Any line end will do, and a byte order mark is
/// skipped. Throws if a line is not UTF-8, or if there are none.
void for_each_text_line(std::string_view text, std::string_view file,
                        const std::function<void(std::string_view line, Location where)>& visit);

}  // namespace trellis
