#include <trellis/base/names.hpp>

#include <trellis/base/format.hpp>

#include <algorithm>

namespace trellis {

std::size_t find_name(std::string_view what, std::span<const std::string_view> names,
                      std::string_view name) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (std::ranges::equal(names[index], name, {}, lower, lower)) return index;
  }
  throw Error(fmt::format("unknown {} {}; choose {}", what, quote(name), list_names(names)));
}

std::string list_names(std::span<const std::string_view> names) {
  std::string text;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (index > 0) text += index + 1 == names.size() ? " or " : ", ";
    text += names[index];
  }
  return text;
}

}  // namespace trellis
