#include <trellis/api/crfsuite/feature_layout.hpp>

#include <trellis/features/row_gradients.hpp>
#include <trellis/features/row_sums.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace trellis::crfsuite {

void PlacedSequence::prefetch() const {
  prefetch_all(std::as_bytes(std::span(rows.ids)));
  prefetch_all(std::as_bytes(std::span(rows.ends)));
  prefetch_all(std::as_bytes(std::span(singles)));
  prefetch_all(std::as_bytes(std::span(labels)));
}

FeatureLayout::FeatureLayout(const ItemCorpus& corpus, const FeatureChoice& choice)
    : labels_(corpus.labels.size()),
      stride_(simd::padded(labels_)),
      // A single weight costs about as much as a vector of them. With every label, a row it is.
      most_singles_(std::min<std::size_t>(stride_ / simd::lanes + 1, labels_ - 1)),
      attributes_(corpus.attribute_names.size()) {
  choose_transitions(corpus, choice);
  choose_states(corpus, choice);
  place_attributes(corpus);
}

std::span<const std::uint16_t> FeatureLayout::labels_of(const Attribute& attribute) const {
  return std::span(pair_labels_).subspan(attribute.first_pair, attribute.pair_count);
}

void FeatureLayout::add_row(std::span<const std::uint16_t> features) {
  feature_count_ += features.size();
  ++row_count_;
  if (std::cmp_equal(features.size(), labels_)) return;
  mask_.resize(row_count_ * stride_, 1.0F);
  float* row = &mask_[mask_.size() - stride_];
  std::fill_n(row, stride_, 0.0F);
  for (const std::uint16_t label : features) row[label] = 1;
}

void FeatureLayout::choose_transitions(const ItemCorpus& corpus, const FeatureChoice& choice) {
  std::vector counts(labels_, std::vector<std::uint32_t>(labels_));
  for (const ItemCorpus::Sequence& sequence : corpus.training) {
    const Path& path = sequence.labels;
    for (std::size_t item = 1; item < path.size(); ++item) ++counts[path[item - 1]][path[item]];
  }
  for (const std::vector<std::uint32_t>& row : counts) {
    std::vector<std::uint16_t> features;
    for (int label = 0; label < labels_; ++label) {
      const bool is_paired = row[label] > 0 || choice.pairs_every_label;
      if (is_paired && row[label] >= choice.least_sum) features.push_back(label);
    }
    add_row(features);
  }
}

void FeatureLayout::choose_states(const ItemCorpus& corpus, const FeatureChoice& choice) {
  std::vector<ItemCorpus::SeenPair> pairs = corpus.seen_pairs;
  std::ranges::sort(
      pairs, {}, [](const auto& pair) { return std::uint64_t{pair.attribute} << 32 | pair.label; });
  const auto is_kept = [&choice](const auto& pair) { return pair.sum >= choice.least_sum; };
  const bool keeps_unseen = choice.pairs_every_attribute && choice.least_sum <= 0;
  // The list begins with every label, for all the attributes that have them.
  pair_labels_.resize(labels_);
  std::iota(pair_labels_.begin(), pair_labels_.end(), 0);

  auto next = pairs.begin();
  for (std::uint32_t number = 0; number < attributes_.size(); ++number) {
    const auto begin = next;
    while (next != pairs.end() && next->attribute == number) ++next;
    const std::span seen(begin, next);
    if (keeps_unseen && std::ranges::all_of(seen, is_kept)) {
      attributes_[number].pair_count = labels_;
      continue;
    }
    const std::size_t first = pair_labels_.size();
    for (int label = 0; keeps_unseen && label < labels_; ++label) {
      const auto found =
          std::ranges::find(seen, std::uint32_t(label), &ItemCorpus::SeenPair::label);
      if (found == seen.end() || is_kept(*found)) pair_labels_.push_back(label);
    }
    for (const ItemCorpus::SeenPair& pair : seen) {
      if (!keeps_unseen && is_kept(pair)) pair_labels_.push_back(pair.label);
    }
    attributes_[number].first_pair = first;
    attributes_[number].pair_count = pair_labels_.size() - first;
  }
}

void FeatureLayout::place_attributes(const ItemCorpus& corpus) {
  struct Use {
    std::uint32_t count = 0;
    float greatest = 1;
    double squares = 0;
  };
  std::vector<Use> uses(attributes_.size());
  for (const ItemCorpus::Sequence& sequence : corpus.training) {
    for (std::size_t index = 0; index < sequence.attributes.ids.size(); ++index) {
      const float value = sequence.attributes.value(index);
      Use& use = uses[sequence.attributes.ids[index]];
      use = {use.count + 1, std::max(use.greatest, std::abs(value)), use.squares + value * value};
    }
  }

  std::vector<std::uint32_t> with_rows;
  for (std::uint32_t number = 0; number < attributes_.size(); ++number) {
    const Use& use = uses[number];
    attributes_[number].usage =
        static_cast<float>(use.squares / std::sqrt(std::max(1U, use.count)));
    if (has_row(attributes_[number])) with_rows.push_back(number);
  }
  std::ranges::stable_sort(with_rows, std::greater{},
                           [&](auto number) { return uses[number].count; });
  magnitudes_.assign(row_count_, 1);
  for (const std::uint32_t number : with_rows) {
    attributes_[number].place = row_count_;
    add_row(labels_of(attributes_[number]));
    magnitudes_.push_back(uses[number].greatest);
  }

  std::size_t size = row_count_ * stride_;
  for (Attribute& attribute : attributes_) {
    if (has_row(attribute)) continue;
    attribute.place = size;
    size += attribute.pair_count;
    feature_count_ += attribute.pair_count;
  }
  row_count_ = (size + stride_ - 1) / stride_;
  magnitudes_.resize(std::ranges::max(magnitudes_) > 1 ? row_count_ : 0, 1);
}

PlacedSequence FeatureLayout::place(ItemCorpus::Sequence sequence) const {
  check_lattice_size(static_cast<int>(sequence.labels.size()), labels_, "labels");
  thread_local PlacedSequence placed;  // A copy of it has no room to spare.
  placed.singles.clear();
  placed.single_values.clear();
  placed.labels = std::move(sequence.labels);
  const std::vector<float>& values = sequence.attributes.values;
  const auto row_of = [&](std::uint32_t number, std::size_t item, std::size_t index) {
    const Attribute& attribute = attributes_[number];
    if (has_row(attribute)) return attribute.place;
    for (std::uint32_t weight = attribute.place; const std::uint16_t label : labels_of(attribute)) {
      placed.singles.push_back({static_cast<std::uint32_t>(item * stride_ + label), weight++});
      if (!values.empty()) placed.single_values.push_back(values[index]);
    }
    return KeyIndex::missing;
  };
  map_features(sequence.attributes, placed.rows, row_of);
  return placed;
}

// Most models have only values of 1, and it pays to give them loops of their own.
void FeatureLayout::score(const PlacedSequence& sequence, const float* weights,
                          Lattice& scores) const {
  scores.reset(static_cast<int>(sequence.labels.size()), labels_);
  scores.add_to_pairs(weights);
  float* nodes = scores.node(0);
  if (!sequence.has_values()) {
    simd::add_token_rows(nodes, weights, stride_, sequence.rows);
    for (const auto [node, weight] : sequence.singles) nodes[node] += weights[weight];
    return;
  }
  for (int item = 0; item < scores.tokens(); ++item) {
    simd::add_rows(scores.node(item), weights, stride_, sequence.rows.ids_of(item),
                   sequence.rows.values_of(item));
  }
  for (const float* value = sequence.single_values.data();
       const auto [node, weight] : sequence.singles) {
    nodes[node] += *value++ * weights[weight];
  }
}

void FeatureLayout::add_gradient(const PlacedSequence& sequence, const Lattice& gradient,
                                 float* sum) const {
  simd::add_scaled(sum, gradient.pair(1), 1, gradient.matrix_size());
  const float* nodes = gradient.node(0);
  if (!sequence.has_values()) {
    simd::add_to_token_rows(sum, stride_, sequence.rows, nodes);
    for (const auto [node, weight] : sequence.singles) sum[weight] += nodes[node];
    return;
  }
  for (int item = 0; item < gradient.tokens(); ++item) {
    simd::add_to_rows(sum, stride_, sequence.rows.ids_of(item), sequence.rows.values_of(item),
                      gradient.node(item));
  }
  for (const float* value = sequence.single_values.data();
       const auto [node, weight] : sequence.singles) {
    sum[weight] += *value++ * nodes[node];
  }
}

void FeatureLayout::mask(float* values, std::size_t row, std::size_t count) const {
  const std::size_t first = row * stride_;
  if (first >= mask_.size()) return;
  simd::multiply(values, values, &mask_[first], 1, std::min(count * stride_, mask_.size() - first));
}

bool FeatureLayout::read_weights(std::uint32_t attribute, const float* weights, float* row) const {
  const Attribute& found = attributes_[attribute];
  if (has_row(found)) {
    std::copy_n(weights + found.place * stride_, stride_, row);
  } else {
    std::fill_n(row, stride_, 0.0F);
    for (std::uint32_t weight = found.place; const std::uint16_t label : labels_of(found)) {
      row[label] = weights[weight++];
    }
  }
  return std::any_of(row, row + stride_, [](float weight) { return weight != 0; });
}

}  // namespace trellis::crfsuite
