#pragma once

#include <trellis/graph/factor_graph.hpp>

#include <array>
#include <span>
#include <vector>

namespace trellis {

/// The sums in a pair factor's message under sum-product, found quickly. It is scratch memory.
class PairSums {
 public:
  /// `graph` must outlive it.
  explicit PairSums(const FactorGraph& graph) : graph_(graph) {}

  /// For each class `own` of the port on `side`: sums[own] = log of the sum, over the other port's
  /// classes, of exp(heard[other] + the table's score). It is NaN where that is too small to find.
  void find(const FactorGraph::Factor& factor, int side, std::span<const double> heard,
            std::span<double> sums);

 private:
  /// exp(table - shift), as [other][own], with padded rows.
  struct Weights {
    Floats values;
    float shift = 0;
  };

  const Weights& weights_of(const FactorGraph::Factor& factor, int side);

  const FactorGraph& graph_;
  std::vector<std::array<Weights, 2>> weights_;  // [tables][sides], empty until needed
  Floats in_;
  Floats out_;
};

}  // namespace trellis
