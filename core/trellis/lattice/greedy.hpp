#pragma once

#include <trellis/lattice/beam.hpp>

namespace trellis {

/// Takes the best step at each token. It finds the path of a Beam of width 1, but keeps no table.
class Greedy final : public Decoder {
 public:
  void decode(const Lattice& lattice, Path& path) override;

 private:
  Beam careful_{1};
};

}  // namespace trellis
