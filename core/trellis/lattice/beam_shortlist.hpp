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
  /// Writes the best ways to extend one of `parents` by a label that can finish at `token`,
  /// in the order of ranks_above(), until `room` is full. Returns how many it wrote.
  std::size_t find_best(std::span<const Hypothesis> parents, const Lattice& lattice, int token,
                        const Reachability& reachability, std::span<Hypothesis> room);

 private:
  struct Step;

  bool follow_leader(const Step& step, std::span<Hypothesis> room);
  bool find_by_network(const Step& step, std::span<Hypothesis> room);
  std::size_t find_by_bar(const Step& step, std::span<Hypothesis> room);

  Floats last_node_;                   // [stride]
  std::vector<std::uint32_t> listed_;  // [labels]
  std::vector<Hypothesis> scored_;
};

}  // namespace trellis
