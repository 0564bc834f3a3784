#pragma once

// For the model file's sources alone: this header is not one that users include.
#include <trellis/base/error.hpp>

#include <nlohmann/json.hpp>
#include <string_view>
#include <tuple>

namespace trellis {

/// Parses JSON from a file that cannot be trusted. Deep nesting would overflow the stack in a copy.
inline nlohmann::json parse_shallow_json(std::string_view text) {
  constexpr int deepest = 16;
  const auto check_depth = [](int depth, auto /*event*/, const auto& /*value*/) {
    if (depth > deepest) throw Error("its JSON is nested too deeply");
    return false;
  };
  // This pass keeps nothing: with a callback, keeping n objects side by side takes n^2 steps.
  std::ignore = nlohmann::json::parse(text, check_depth);
  return nlohmann::json::parse(text);
}

}  // namespace trellis
