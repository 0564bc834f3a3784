#pragma once

#include <trellis/base/error.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace trellis {

/// The index of `name` in `names`, whatever its letter case. Otherwise throws an Error that says
/// `what` was asked for and lists the choices.
std::size_t find_name(std::string_view what, std::span<const std::string_view> names,
                      std::string_view name);

/// "a, b or c".
std::string list_names(std::span<const std::string_view> names);

/// The public names of an enum's values, in their order, as options and model files spell them.
template <typename Enum, std::size_t Count>
struct Names {
  std::string_view what;
  std::array<std::string_view, Count> names;

  std::string_view operator[](Enum value) const { return names[static_cast<std::size_t>(value)]; }
  Enum parse(std::string_view name) const {
    return static_cast<Enum>(find_name(what, names, name));
  }
  std::string list() const { return list_names(names); }
};

}  // namespace trellis
