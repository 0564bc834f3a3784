#pragma once

#include <trellis/lattice/lattice.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace trellis {

/// What Viterbi asks of a pair matrix besides its rows. Sentence after sentence brings the same
/// matrix, so each answer is worked out when it is first needed, and kept until the matrix changes.
/// Each call takes the lattice that was last loaded.
class PairSummary {
 public:
  void load(const Lattice& lattice);

  /// The score of the step from each label into `label` at `token`: a padded row.
  const float* steps_into(const Lattice& lattice, int token, int label) {
    if (lattice.is_positional()) return gather(lattice, token, label, columns_.data());
    float* column = &columns_[label * lattice.stride()];
    if (has_column_[label] != 0) return column;
    has_column_[label] = 1;
    return gather(lattice, token, label, column);
  }

  // These two are for a lattice with one matrix.

  /// The best step out of each label: a padded row.
  const float* best_steps(const Lattice& lattice);
  float worst_step(const Lattice& lattice, int label);

 private:
  static const float* gather(const Lattice& lattice, int token, int label, float* column);

  Floats matrix_;                                  // Empty after a lattice with many.
  Floats columns_;                                 // [labels][stride]
  std::vector<std::uint8_t> has_column_;           // [labels]
  Floats best_steps_;                              // [stride], or empty
  std::vector<std::optional<float>> worst_steps_;  // [labels]
};

}  // namespace trellis
