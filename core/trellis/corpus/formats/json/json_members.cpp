#include <trellis/corpus/formats/json/json_members.hpp>

#include <trellis/corpus/formats/cells.hpp>

#include <algorithm>

namespace trellis {

JsonMember find_member(const Json& object, const JsonKeys& wanted,
                       bool (Json::*is_kind)() const noexcept) {
  JsonMember best;
  auto best_key = wanted.end();
  if (!object.is_object()) return best;
  for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
    if (!(value.*is_kind)()) continue;
    const auto found = std::find(wanted.begin(), best_key, name_key(key));
    if (found != best_key) best = {key, &value};
    best_key = found;
  }
  return best;
}

bool has_member(const Json& object, const char* key, const Json& value) {
  const auto found = object.find(key);
  return found != object.end() && *found == value;
}

const JsonKeys& span_names() {
  static const JsonKeys names{"spans",  "entities",    "ents",       "label",
                              "labels", "annotations", "completions"};
  return names;
}

}  // namespace trellis
