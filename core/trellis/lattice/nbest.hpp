#pragma once

#include <trellis/lattice/lattice.hpp>

#include <vector>

namespace trellis {

/// The `count` best paths, best first, or all of them if there are fewer. The first is Viterbi's.
std::vector<Path> best_paths(const Lattice& lattice, int count);

}  // namespace trellis
