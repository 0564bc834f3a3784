#pragma once

#include <trellis/lattice/beam_shortlist.hpp>
#include <trellis/lattice/decoder.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace trellis {

/// Left-to-right search that keeps the best `width` paths. Width 1 is greedy decoding. After
/// decode() its steps can be read, for a step-by-step view.
class Beam final : public Decoder {
 public:
  using Candidate = Hypothesis;

  /// `extra` candidates from below the cut are ranked too, only to be shown.
  explicit Beam(int width, int extra = 0);

  void decode(const Lattice& lattice, Path& path) override;

  int width() const { return width_; }
  /// The candidates at `token`, best first. The first width() of them go on.
  std::span<const Candidate> step(int token) const {
    return {ranked_.data() + step_starts_[token], ranked_.data() + step_starts_[token + 1]};
  }
  /// The rank of `path`'s prefix at each token. The list ends where the prefix is not ranked, or
  /// just after the token at which it falls below the cut.
  std::vector<int> ranks_of(std::span<const int> path) const;

 private:
  int width_;
  int extra_;
  Reachability reachability_;
  BeamShortlist shortlist_;
  std::vector<Candidate> ranked_;  // All steps, end to end.
  std::vector<std::size_t> step_starts_;
};

}  // namespace trellis
