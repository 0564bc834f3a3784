#pragma once

#include <nlohmann/json.hpp>

#include <string_view>
#include <vector>

// Finding a member of a JSON object under any of the names that tools give it.
namespace trellis {

using Json = nlohmann::json;
/// As name_key() spells them, with the likeliest first.
using JsonKeys = std::vector<std::string_view>;

struct JsonMember {
  std::string_view key;
  const Json* value = nullptr;
  explicit operator bool() const { return value != nullptr; }
};

/// The member of the right kind that has the earliest of `wanted` as its key, in any spelling.
JsonMember find_member(const Json& object, const JsonKeys& wanted,
                       bool (Json::*is_kind)() const noexcept);

/// Whether the object has this very key, with this value.
bool has_member(const Json& object, const char* key, const Json& value);

/// The names under which exports keep a list of spans.
const JsonKeys& span_names();

}  // namespace trellis
