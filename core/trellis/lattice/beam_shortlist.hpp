#pragma once

#include <trellis/lattice/reachability.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace trellis {

/// A path on a beam.
struct Hypothesis {
  double score = 0;  ///< Of the path so far.
  int label = 0;
  int parent = 0;  ///< The rank, at the token before, of the path that it extends.
};

/// The order of a beam: by score, and on a tie by the lower label and then the better parent.
inline bool ranks_above(const Hypothesis& a, const Hypothesis& b) {
  if (a.score != b.score) return a.score > b.score;
  return a.label != b.label ? a.label < b.label : a.parent < b.parent;
}

/// Finds the best extensions of a beam's paths, while scoring only a few of them.
class BeamShortlist {
 public:
  /// The best `room` ways to extend one of `parents` by a label that can finish at `token`, in the
  /// order of ranks_above(). They last until the next call.
  std::span<const Hypothesis> best(std::size_t room, std::span<const Hypothesis> parents,
                                   const Lattice& lattice, int token,
                                   const Reachability& reachability);

 private:
  void keep_best(std::size_t room);

  std::vector<std::uint32_t> listed_;  // Each is a parent and a label, yet to be scored.
  std::vector<Hypothesis> scored_;
  std::size_t count_ = 0;  // Of those.
};

}  // namespace trellis
