#pragma once

#include <trellis/lattice/lattice.hpp>

#include <span>

namespace trellis {

/// The lattice over these labels, in this order. One that `lattice` lacks is forbidden throughout.
Lattice select_labels(const Lattice& lattice, std::span<const int> labels);

}  // namespace trellis
