#pragma once

#include <optional>
#include <string_view>

namespace trellis {

/// The number that all of `text` spells in decimal, such as "-1.5e3", if a float can hold it.
std::optional<float> parse_float(std::string_view text);

}  // namespace trellis
