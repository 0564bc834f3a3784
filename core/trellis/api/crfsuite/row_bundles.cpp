#include <trellis/api/crfsuite/row_bundles.hpp>

#include <trellis/base/hash.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace trellis::crfsuite {
namespace {

// A bundle costs about as much in a pass as a few uses of it save, and takes room in the cache.
constexpr std::uint32_t least_uses = 32;

struct Neighbours {
  std::uint32_t count = 0;
  std::uint32_t bundle = 0;  // Its row, once it has one.
};

// Counts the pairs of neighbours that could be bundled. Returns, for each row that the sequences
// list, the pair that it begins; pair 0 stands for none.
std::vector<std::uint32_t> count_neighbours(std::span<const PlacedSequence> sequences,
                                            std::span<const std::uint32_t> uses,
                                            std::vector<Neighbours>& pairs) {
  KeyIndex numbers;
  std::vector<std::uint32_t> begun;
  pairs.assign(1, {});
  for (const PlacedSequence& sequence : sequences) {
    const FeatureRows& rows = sequence.rows;
    const auto can_join = [&](std::size_t index) {
      return uses[rows.ids[index]] >= least_uses && rows.value(index) == 1;
    };
    for (std::size_t index = 0; const std::size_t end : rows.ends) {
      for (; index < end; ++index) {
        std::uint32_t pair = 0;
        if (index + 1 < end && can_join(index) && can_join(index + 1)) {
          pair =
              1 + numbers.add(hash_combine(hash_combine(0, rows.ids[index]), rows.ids[index + 1]));
          if (pair == pairs.size()) pairs.emplace_back();
          ++pairs[pair].count;
        }
        begun.push_back(pair);
      }
    }
  }
  return begun;
}

}  // namespace

RowBundles::RowBundles(std::span<PlacedSequence> sequences, std::size_t rows, std::size_t stride)
    : first_(rows), stride_(stride), uses_(rows) {
  constexpr int rounds = 3;
  for (const PlacedSequence& sequence : sequences) {
    for (const std::uint32_t row : sequence.rows.ids) ++uses_[row];
  }
  for (int round = 0; round < rounds; ++round) join_neighbours(sequences);
}

void RowBundles::join_neighbours(std::span<PlacedSequence> sequences) {
  std::vector<Neighbours> pairs;
  const std::vector<std::uint32_t> begun = count_neighbours(sequences, uses_, pairs);
  const std::uint32_t* next = begun.data();
  FeatureRows joined;
  for (PlacedSequence& sequence : sequences) {
    bool is_taken = false;
    const auto join = [&](std::uint32_t row, std::size_t /*item*/, std::size_t index) {
      Neighbours& pair = pairs[next[index]];
      if (std::exchange(is_taken, false)) return KeyIndex::missing;
      // Of two pairs that overlap, the commoner is joined.
      if (pair.count < least_uses || pair.count < pairs[next[index + 1]].count) return row;
      const std::uint32_t right = sequence.rows.ids[index + 1];
      if (pair.bundle == 0) {
        pair.bundle = uses_.size();
        bundles_.push_back({row, right});
        uses_.push_back(0);
      }
      // Two pairs whose hashes meet are counted as one, but must not be joined as one.
      const Bundle& bundle = bundles_[pair.bundle - first_];
      if (bundle.left != row || bundle.right != right) return row;
      --uses_[row];
      --uses_[right];
      ++uses_[pair.bundle];
      is_taken = true;
      return pair.bundle;
    };
    map_features(sequence.rows, joined, join);
    next += sequence.rows.ids.size();
    sequence.rows = joined;
  }
}

void RowBundles::sum(float* weights) const {
  for (float* row = weights + first_ * stride_; const auto [left, right] : bundles_) {
    std::copy_n(weights + left * stride_, stride_, row);
    simd::add_scaled(row, weights + right * stride_, 1, stride_);
    row += stride_;
  }
}

void RowBundles::spread(float* gradient) const {
  for (std::size_t index = bundles_.size(); index-- > 0;) {
    const std::array parts{bundles_[index].left, bundles_[index].right};
    simd::add_to_rows(gradient, stride_, parts, nullptr, gradient + (first_ + index) * stride_);
  }
}

}  // namespace trellis::crfsuite
