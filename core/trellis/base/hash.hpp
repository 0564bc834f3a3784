#pragma once

#include <cstdint>
#include <string_view>

// Model files store these hashes, so their values can never change.
namespace trellis {

/// XXH3, 64 bits.
std::uint64_t hash_bytes(std::string_view bytes);

/// Extends `seed` by one more hash. The order of the two matters.
constexpr std::uint64_t hash_combine(std::uint64_t seed, std::uint64_t value) {
  const std::uint64_t mixed = (seed * 5 + value) * 0x9e3779b97f4a7c15;
  return mixed ^ (mixed >> 32);
}

}  // namespace trellis
