#pragma once

#include <trellis/lattice/decoder.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace trellis {

/// Which labels can still reach the end of the sentence, whatever their scores.
class Reachability {
 public:
  void compute(const Lattice& lattice);
  bool can_finish(int token, int label) const { return open_[token * labels_ + label] != 0; }

 private:
  std::size_t labels_ = 0;
  std::vector<std::uint8_t> open_;  // [tokens][labels]
};

/// Left-to-right search that keeps the best `width` paths. Width 1 is greedy decoding. After
/// decode() its steps can be read, for a step-by-step view.
class Beam final : public Decoder {
 public:
  struct Candidate {
    double score = 0;  ///< Of the path so far.
    int label = 0;
    int parent = 0;  ///< The rank, at the token before, of the path that it extends.
  };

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
  void extend(const Lattice& lattice, int token);

  int width_;
  int extra_;
  Reachability reachability_;
  std::vector<Candidate> heap_;    // The step being built, with its worst candidate on top.
  std::vector<Candidate> ranked_;  // All steps, end to end.
  std::vector<std::size_t> step_starts_;
};

}  // namespace trellis
