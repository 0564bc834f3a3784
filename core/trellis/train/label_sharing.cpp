// A small corpus may have three examples of I-PER, and they say something of B-PER too. So think of
// a label's weight as a sum of three:
//
//     w[B-PER] = w[its type, PER] + w[its role, B] + w[B-PER itself]
//
// The gradient of a type's weight is the sum of its labels' gradients, and so is a role's. A step
// on all three therefore moves w[B-PER] by a mix of those sums. Taking that step directly needs no
// further weights, and works for every encoder.
#include <trellis/train/label_sharing.hpp>

#include <algorithm>

namespace trellis {

LabelSharing::LabelSharing(const LabelSet& labels) {
  const auto types = static_cast<int>(labels.type_names().size());
  for (int label = 0; label < labels.size(); ++label) {
    if (labels.type_of(label) == LabelSet::missing) continue;
    parts_.push_back({label, labels.type_of(label), types + static_cast<int>(labels.role(label))});
    sums_.resize(std::max<std::size_t>(sums_.size(), parts_.back().role + 1));
  }
}

void LabelSharing::apply(Lattice& gradient) {
  constexpr float own_share = 0.3F;
  constexpr float role_share = 0.15F;
  for (int token = 0; token < gradient.tokens(); ++token) {
    float* row = gradient.node(token);
    std::ranges::fill(sums_, 0.0F);
    for (const auto [label, type, role] : parts_) {
      sums_[type] += row[label];
      sums_[role] += row[label];
    }
    for (const auto [label, type, role] : parts_) {
      row[label] = sums_[type] + role_share * sums_[role] + own_share * row[label];
    }
  }
}

}  // namespace trellis
