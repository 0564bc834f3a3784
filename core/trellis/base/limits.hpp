#pragma once

#include <cstddef>

/// Input past these limits is refused. docs/limits.md states each one.
namespace trellis::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr int labels = 2000;
inline constexpr std::size_t sentence_tokens = 200'000;
inline constexpr int beam_width = 10'000;
inline constexpr int nbest = 10'000;

}  // namespace trellis::limits
