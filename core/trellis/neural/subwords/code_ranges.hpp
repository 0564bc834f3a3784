#pragma once

#include <algorithm>
#include <span>

namespace trellis {

/// Code points from `first` to `last`, both included.
struct CodeRange {
  char32_t first;
  char32_t last;
};

/// `ranges` are sorted, and do not overlap.
inline bool is_in_ranges(char32_t code, std::span<const CodeRange> ranges) {
  const auto range = std::ranges::lower_bound(ranges, code, {}, &CodeRange::last);
  return range != ranges.end() && range->first <= code;
}

/// Unicode's property White_Space, which is what \s means to a checkpoint's tokenizer.
constexpr bool is_white_space(char32_t code) {
  return (code >= '\t' && code <= '\r') || code == ' ' || code == 0x85 || code == 0xa0 ||
         code == 0x1680 || (code >= 0x2000 && code <= 0x200a) || code == 0x2028 || code == 0x2029 ||
         code == 0x202f || code == 0x205f || code == 0x3000;
}

}  // namespace trellis
