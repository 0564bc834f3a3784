#pragma once

#include <trellis/eval/scores.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/lattice/lattice.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace trellis {

/// Whether a matrix shows counts, or each count's share of its row.
enum class ConfusionScale : std::uint8_t { counts, rows };

/// How often each gold label (a row) was given each label (a column).
struct Confusion {
  struct Cell {
    std::size_t gold = 0;
    std::size_t predicted = 0;
    std::size_t count = 0;
  };

  std::vector<std::string> labels;               ///< Those of one span type stand together.
  std::vector<std::vector<std::size_t>> counts;  ///< [gold][predicted]
  std::vector<SpanCounts> totals;                ///< For each label: its row, column and diagonal.

  double share(std::size_t gold, std::size_t predicted) const {
    return ratio(counts[gold][predicted], totals[gold].gold);
  }
  /// The largest cells off the diagonal, largest first.
  std::vector<Cell> commonest_errors(std::size_t count) const;
};

Confusion count_confusions(const LabelSet& labels, std::span<const Path> gold,
                           std::span<const Path> predicted);

}  // namespace trellis
