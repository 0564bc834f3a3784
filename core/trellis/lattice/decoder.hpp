#pragma once

#include <trellis/lattice/lattice.hpp>

namespace trellis {

/// Picks a path through a lattice. A decoder holds its own scratch memory: use one for each thread.
class Decoder {
 public:
  virtual ~Decoder() = default;
  /// Replaces `path` by one that crosses nothing forbidden, or throws NoPath.
  virtual void decode(const Lattice& lattice, Path& path) = 0;
};

}  // namespace trellis
