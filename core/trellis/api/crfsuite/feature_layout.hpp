#pragma once

#include <trellis/api/crfsuite/item_corpus.hpp>
#include <trellis/base/block.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace trellis::crfsuite {

/// Which pairs are features, and so have a weight.
struct FeatureChoice {
  double least_sum = 0;  ///< Of a pair's values in training. One that was never seen has 0.
  bool pairs_every_attribute = false;
  bool pairs_every_label = false;
};

/// A sequence whose attributes have been replaced by the places of their weights.
struct PlacedSequence {
  /// A weight of the tail, and the node score that it adds to.
  struct Single {
    std::uint32_t node = 0;  ///< item * stride + label
    std::uint32_t weight = 0;
  };

  FeatureRows rows;
  std::vector<Single> singles;
  std::vector<float> single_values;  ///< One for each, or none where all are 1.
  Path labels;

  /// Starts to load it, since it will be needed soon.
  void prefetch() const;
  bool has_values() const { return !rows.values.empty() || !single_values.empty(); }
};

/// Where each feature's weight lies in one vector, which is made of rows of stride() floats:
///
///     a row for each previous label
///     a row for each attribute that has many labels, the commonest first
///     the tail: the weights of the other attributes, end to end
///
/// Most attributes are rare, and are seen with one label. Rows for those would be nearly all
/// zeros, and would push the others out of the cache. A row may still have places that are not
/// features, and mask() keeps their weights at 0.
class FeatureLayout {
 public:
  FeatureLayout(const ItemCorpus& corpus, const FeatureChoice& choice);

  int labels() const { return labels_; }
  std::size_t stride() const { return stride_; }
  std::size_t feature_count() const { return feature_count_; }
  /// A vector of zeros.
  Block zeros() const { return {"weights", {row_count_, stride_}}; }
  /// For each row, the greatest value of its attribute. Empty unless one is above 1.
  std::span<const float> magnitudes() const { return magnitudes_; }
  /// How much training uses an attribute, as FeatureTable::usage has it.
  float usage(std::uint32_t attribute) const { return attributes_[attribute].usage; }

  PlacedSequence place(ItemCorpus::Sequence sequence) const;

  /// Resets `scores` to those of the sequence under `weights`.
  void score(const PlacedSequence& sequence, const float* weights, Lattice& scores) const;
  /// Passes the gradient of those scores back, and adds it to `sum`, which is yet to be masked.
  void add_gradient(const PlacedSequence& sequence, const Lattice& gradient, float* sum) const;
  /// Clears the places that are not features, in `values`, which are `count` rows from `row` on.
  void mask(float* values, std::size_t row, std::size_t count) const;

  /// Writes an attribute's weight for each label to a padded row. Returns false if all are 0.
  bool read_weights(std::uint32_t attribute, const float* weights, float* row) const;

 private:
  struct Attribute {
    std::uint32_t first_pair = 0;  // In pair_labels_.
    std::uint32_t pair_count = 0;
    std::uint32_t place = 0;  // Its row, or the index of its first weight in the tail.
    float usage = 0;
  };

  bool has_row(const Attribute& attribute) const { return attribute.pair_count > most_singles_; }
  std::span<const std::uint16_t> labels_of(const Attribute& attribute) const;
  void choose_transitions(const ItemCorpus& corpus, const FeatureChoice& choice);
  void choose_states(const ItemCorpus& corpus, const FeatureChoice& choice);
  void place_attributes(const ItemCorpus& corpus);
  void add_row(std::span<const std::uint16_t> features);

  int labels_;
  std::size_t stride_;
  std::uint32_t most_singles_;
  std::size_t row_count_ = 0;
  std::size_t feature_count_ = 0;
  std::vector<Attribute> attributes_;
  std::vector<std::uint16_t> pair_labels_;
  Floats mask_;  // 1 for a feature and 0 for the rest, up to the last row that needs it.
  std::vector<float> magnitudes_;
};

}  // namespace trellis::crfsuite
