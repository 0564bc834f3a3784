// A label is open if it is not forbidden, and has a legal step to an open label at the next token.
// That is worked out from right to left. Far from pins and from the end, every label is open as a
// rule, and all such tokens share one row.
#include <trellis/lattice/reachability.hpp>

#include <trellis/lattice/row_search.hpp>

namespace trellis {

// Returns whether every label is open.
bool Reachability::fill_row(const Lattice& lattice, int token) {
  const int labels = lattice.labels();
  const std::size_t stride = lattice.stride();
  const bool is_last = token == lattice.tokens() - 1;
  rows_[token] = open_.size();
  open_.resize(open_.size() + labels);
  std::uint8_t* open = &open_[rows_[token]];
  const std::uint8_t* next_open = is_last ? nullptr : &open_[rows_[token + 1]];
  const float* node = lattice.node(token);
  const float* onward = is_last ? lattice.stop() : lattice.pair(token + 1);

  const auto leads_on = [&](int label) {
    if (is_last) return onward[label] > minus_infinity;
    for (int next = 0; next < labels; ++next) {
      if (next_open[next] != 0 && onward[label * stride + next] > minus_infinity) return true;
    }
    return false;
  };
  int count = 0;
  for (int label = 0; label < labels; ++label) {
    count += open[label] =
        static_cast<std::uint8_t>(node[label] > minus_infinity && leads_on(label));
  }
  return count == labels;
}

void Reachability::compute(const Lattice& lattice) {
  open_.assign(lattice.labels(), 1);
  rows_.resize(lattice.tokens());
  const bool has_masks = simd::forbids_any(lattice.node(0), lattice.labels(), lattice.tokens());
  // Whether every label at this token is known to lead on.
  bool all_lead_on = !simd::forbids_any(lattice.stop(), lattice.labels());
  for (int token = lattice.tokens() - 1; token >= 0; --token) {
    rows_[token] = 0;
    const bool is_masked = has_masks && simd::forbids_any(lattice.node(token), lattice.labels());
    const bool are_all_open = (all_lead_on && !is_masked) || fill_row(lattice, token);
    // If each has a step out of this token, it has the same step out of the token before.
    all_lead_on = are_all_open && token + 1 < lattice.tokens() && !lattice.is_positional();
  }
}

}  // namespace trellis
