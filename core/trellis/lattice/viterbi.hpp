#pragma once

#include <trellis/lattice/decoder.hpp>
#include <trellis/lattice/pair_summary.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace trellis {

/// The best path, exactly. After decode() its table can be read, for a step-by-step view.
class Viterbi final : public Decoder {
 public:
  void decode(const Lattice& lattice, Path& path) override;

  /// The score of the best path that reaches `label` at `token`: the sum of its step scores.
  double best(const Lattice& lattice, int token, int label) const;
  /// The label before it on that path; on a tie, the lowest. `token` is from 1.
  int back(const Lattice& lattice, int token, int label) const;

 private:
  std::span<const std::uint32_t> find_contenders(const Lattice& lattice, const float* before);
  void fill(const Lattice& lattice);
  const float* column(const Lattice& lattice, int token) const {
    return table_.data() + token * lattice.stride();
  }

  Floats table_;               // [tokens][stride], with `leave` charged, less the token's base
  std::vector<double> bases_;  // [tokens]
  Floats unary_;               // [stride]
  std::vector<std::uint32_t> contenders_;  // The labels that a best step may come from.
  mutable PairSummary pairs_;
};

}  // namespace trellis
