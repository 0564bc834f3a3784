#pragma once

#include <trellis/lattice/marginals.hpp>
#include <trellis/lattice/viterbi.hpp>

namespace trellis {

/// Posterior, or minimum Bayes risk, decoding. The legal path with the greatest sum of marginals is
/// the one with the most labels right, in expectation.
class Posterior final : public Decoder {
 public:
  void decode(const Lattice& lattice, Path& path) override;

 private:
  Marginals marginals_;
  Lattice gains_;
  Viterbi viterbi_;
};

}  // namespace trellis
