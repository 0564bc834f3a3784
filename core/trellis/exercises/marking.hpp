#pragma once

#include <trellis/exercises/exercise.hpp>

#include <optional>
#include <span>

namespace trellis {

struct BlankMark {
  enum class Verdict : std::uint8_t {
    right,
    follows,  ///< Wrong only because an earlier blank is. It earns its point.
    wrong,
    empty,
    unreadable
  };

  Verdict verdict = Verdict::empty;
  std::string_view slip;  ///< The name of the usual mistake that explains a wrong entry, if any.
  std::string_view advice;

  bool earns_point() const { return verdict == Verdict::right || verdict == Verdict::follows; }
};
inline constexpr Names<BlankMark::Verdict, 5> verdict_names{
    "verdict", {"right", "follows", "wrong", "empty", "unreadable"}};

/// Whether `entry` is `value` in full, rounded to two or more significant digits, or cut off after
/// three or more.
bool is_rounding_of(double entry, double value);

/// Marks an entry for each blank. NaN stands for one that could not be read.
std::vector<BlankMark> mark_exercise(const Exercise& exercise,
                                     std::span<const std::optional<double>> entries);

}  // namespace trellis
