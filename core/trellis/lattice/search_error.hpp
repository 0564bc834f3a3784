#pragma once

#include <trellis/lattice/beam.hpp>

#include <optional>
#include <span>

// How an inexact search compares with Viterbi.
namespace trellis {

/// Whether `score` is below Viterbi's by more than rounding.
bool is_search_error(double score, double viterbi_score);

/// The token at which `path` fell off a beam that has just decoded, if it did. For greedy decoding
/// that is where it committed to another label.
std::optional<int> fell_off_at(const Beam& beam, std::span<const int> path);

/// The least width, up to `widest`, at which the beam scores as well as Viterbi's path.
std::optional<int> least_exact_width(const Lattice& lattice, std::span<const int> viterbi_path,
                                     int widest);

}  // namespace trellis
