#pragma once

#include <trellis/lattice/lattice.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace trellis {

/// Which labels can still reach the end of the sentence, whatever their scores.
class Reachability {
 public:
  void compute(const Lattice& lattice);
  bool can_finish(int token, int label) const { return open_[rows_[token] + label] != 0; }

 private:
  bool fill_row(const Lattice& lattice, int token);

  std::vector<std::uint8_t> open_;  // [rows][labels]. In the first row every label is open.
  std::vector<std::size_t> rows_;   // [tokens]: where each one's row starts
};

}  // namespace trellis
