#pragma once

#include <trellis/base/key_index.hpp>
#include <trellis/base/string_list.hpp>
#include <trellis/features/token_features.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/lattice/lattice.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace trellis::crfsuite {

/// Labelled sequences, as numbers. Fill it a sequence at a time: begin_sequence(), then for each
/// item begin_item() and add() for each attribute, then end_sequence(). No name is kept twice, so
/// it takes about 4 bytes for each attribute of an item.
class ItemCorpus {
 public:
  struct Sequence {
    FeatureRows attributes;  ///< Without those whose value is 0.
    Path labels;             ///< In held-out data, LabelSet::missing for one that training lacks.
  };
  /// An attribute and a label that some item has together.
  struct SeenPair {
    std::uint32_t attribute = 0;
    std::uint32_t label = 0;
    double sum = 0;  ///< Of the attribute's values there.
  };

  LabelSet labels;
  StringList attribute_names;
  std::vector<SeenPair> seen_pairs;
  std::vector<Sequence> training;  ///< Empty sequences are left out of both lists.
  std::vector<Sequence> held_out;

  /// Held-out sequences add no label or attribute, so they must come last.
  void begin_sequence(bool is_held_out);
  /// Throws past the limits on labels.
  void begin_item(std::string_view label);
  void add(std::string_view attribute, float value);
  void end_sequence();

  std::size_t item_count() const { return item_count_; }
  /// Frees what only adding needs.
  void close();

 private:
  void count_pairs();

  KeyIndex attributes_;
  KeyIndex pairs_;
  // The sequence that is being added.
  Sequence sequence_;
  FeatureKeys hashes_;
  StringList names_;
  FeatureRows numbers_;
  bool is_held_out_ = false;
  std::size_t item_count_ = 0;  // In training.
};

}  // namespace trellis::crfsuite
