#pragma once

#include <trellis/encoders/sparse/sparse_encoder.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>
#include <trellis/model/model.hpp>

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace trellis::crfsuite {

/// CRFsuite's model, held as a Model like any other: one that reads attributes, and has no label
/// scheme and no start or stop weights. It never changes, so threads may share it.
class ItemModel {
 public:
  struct Parts {
    /// With weights of 0, and no names yet.
    Parts(LabelSet label_set, std::size_t attribute_count);

    LabelSet labels;
    TransitionTable transitions;
    Block states;  ///< A row for each attribute.
    StringList attributes;
    std::vector<float> usage;  ///< Empty, or as in FeatureTable.
    bool has_probabilities = true;
  };

  explicit ItemModel(Parts parts);
  /// Reads a file that holds such a model, or one that CRFsuite wrote. `name` is for messages.
  static ItemModel load(std::string_view bytes, std::string_view name);

  const std::shared_ptr<const Model>& model() const { return model_; }
  const LabelSet& labels() const { return model_->labels; }
  std::size_t attribute_count() const { return states_->nodes().index.size(); }
  std::string_view attribute_name(std::size_t attribute) const;
  float state_weight(std::size_t attribute, int label) const {
    return states_->nodes().weights.at(attribute, label);
  }
  float transition_weight(int previous, int label) const {
    return transitions_->table().weights.at(previous, label);
  }

  /// The model for a caller that has words, and works out their attributes by itself. Under a
  /// `scheme` it finds spans, and keeps to the paths that spell them rightly.
  Model for_words(Scheme scheme, Card card) const;

  /// Adds an attribute to the item of `keys` that is not yet ended.
  void add_attribute(std::string_view name, float value, FeatureKeys& keys) const;
  /// Resets `scores` to those of the items. `rows` is scratch memory.
  void score(const FeatureKeys& keys, FeatureRows& rows, Lattice& scores) const;

 private:
  explicit ItemModel(std::shared_ptr<const Model> model);

  std::shared_ptr<const Model> model_;
  std::shared_ptr<const SparseEncoder> states_;
  std::shared_ptr<const TransitionEncoder> transitions_;
};

}  // namespace trellis::crfsuite
