#pragma once

// For the model file's sources alone: this header is not one that users include.
#include <trellis/base/error.hpp>

#include <nlohmann/json.hpp>
#include <string_view>

namespace trellis {

/// Parses JSON from a file that cannot be trusted. Deep nesting would overflow the stack in a copy.
inline nlohmann::json parse_shallow_json(std::string_view text) {
  constexpr int deepest = 16;
  return nlohmann::json::parse(text, [](int depth, auto /*event*/, const auto& /*value*/) {
    if (depth > deepest) throw Error("its JSON is nested too deeply");
    return true;
  });
}

}  // namespace trellis
