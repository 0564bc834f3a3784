#pragma once

#include <trellis/labels/labels.hpp>
#include <trellis/lattice/lattice.hpp>

#include <vector>

namespace trellis {

/// Lets labels of one type learn from each other's examples, and likewise labels with one role.
class LabelSharing {
 public:
  explicit LabelSharing(const LabelSet& labels);

  /// Mixes each token's gradient across the labels.
  void apply(Lattice& gradient);

 private:
  struct Parts {
    int label = 0;
    int type = 0;  // These two index `sums_`.
    int role = 0;
  };

  std::vector<Parts> parts_;  // Of each label that has a type.
  std::vector<float> sums_;
};

}  // namespace trellis
