#pragma once

#include <string>
#include <string_view>

namespace trellis {

/// A file of patterns.
struct PatternSource {
  std::string name;
  std::string text;
  bool is_shipped = false;  ///< If so, its matches give way to the user's of the same length.

  /// Without its folders, which a model file should not give away.
  std::string own_name() const { return name.substr(name.find_last_of("/\\") + 1); }
};

inline constexpr std::string_view shipped_patterns_name = "en-values";
/// English dates, times, sums of money, percentages, e-mail and web addresses, and phone numbers.
PatternSource shipped_patterns();

}  // namespace trellis
