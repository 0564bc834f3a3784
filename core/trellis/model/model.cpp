#include <trellis/model/model.hpp>

#include <algorithm>

namespace trellis {

std::string_view Card::get(std::string_view key) const {
  for (const auto& [name, value] : entries) {
    if (name == key) return value;
  }
  return {};
}

void Card::set(std::string_view key, std::string_view value) {
  const auto found =
      std::ranges::find_if(entries, [key](const auto& entry) { return entry.first == key; });
  if (found == entries.end()) {
    if (!value.empty()) entries.emplace_back(key, value);
  } else if (value.empty()) {
    entries.erase(found);
  } else {
    found->second = value;
  }
}

}  // namespace trellis
