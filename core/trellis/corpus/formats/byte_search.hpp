#pragma once

#include <cstddef>
#include <cstdint>

namespace trellis {

inline constexpr std::size_t searched_bytes = 64;

/// A bit for each of the 64 bytes at `text`, from the lowest, which is set if it is `a` or `b`.
std::uint64_t find_bytes(const char* text, char a, char b);

}  // namespace trellis
