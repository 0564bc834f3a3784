#include <trellis/lattice/search_error.hpp>

#include <algorithm>

namespace trellis {

bool is_search_error(double score, double viterbi_score) {
  constexpr double rounding = 1e-4;
  return score < viterbi_score - rounding;
}

std::optional<int> fell_off_at(const Beam& beam, std::span<const int> path) {
  const auto kept =
      std::ranges::count_if(beam.ranks_of(path), [&](int rank) { return rank < beam.width(); });
  return kept == std::ssize(path) ? std::nullopt : std::optional(static_cast<int>(kept));
}

std::optional<int> least_exact_width(const Lattice& lattice, std::span<const int> viterbi_path,
                                     int widest) {
  // A wider beam can lose a path that a narrower one finds, so bisection would not do.
  const double best = lattice.score(viterbi_path);
  Path path;
  for (int width = 1; width <= widest; ++width) {
    Beam(width).decode(lattice, path);
    if (!is_search_error(lattice.score(path), best)) return width;
  }
  return std::nullopt;
}

}  // namespace trellis
