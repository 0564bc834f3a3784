#include <trellis/lattice/label_selection.hpp>

namespace trellis {

Lattice select_labels(const Lattice& lattice, std::span<const int> labels) {
  const auto count = static_cast<int>(labels.size());
  Lattice result;
  result.reset(lattice.tokens(), count);
  if (lattice.is_positional()) result.make_positional();
  if (lattice.has_leave()) result.add_leave();
  const auto select = [&](const float* from, float* to, float lacking) {
    for (int index = 0; index < count; ++index) {
      to[index] = labels[index] < lattice.labels() ? from[labels[index]] : lacking;
    }
  };
  select(lattice.start(), result.start(), 0);
  select(lattice.stop(), result.stop(), 0);
  for (int token = 0; token < lattice.tokens(); ++token) {
    select(lattice.node(token), result.node(token), minus_infinity);
    if (lattice.has_leave()) select(lattice.leave(token), result.leave(token), 0);
  }
  for (int step = 1; step <= lattice.pair_count(); ++step) {
    for (int index = 0; index < count; ++index) {
      if (labels[index] >= lattice.labels()) continue;
      select(lattice.pair(step) + labels[index] * lattice.stride(), &result.pair(step, index, 0),
             0);
    }
  }
  return result;
}

}  // namespace trellis
