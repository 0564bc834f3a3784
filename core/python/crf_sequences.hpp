#pragma once

#include <trellis/api/crfsuite/item_corpus.hpp>
#include <trellis/api/crfsuite/item_model.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "bindings.hpp"
#include "feature_dicts.hpp"

// Reads the X and y of a CRF. All of it needs the GIL, and every error names its place in them.
namespace trellis::python {

/// Whoever reads many sequences gives up the GIL after about this many items, a few milliseconds.
inline constexpr std::size_t items_at_a_time = 10'000;

/// Where a sequence is among the arguments, as the user would index it: "X[3]".
struct SequencePlace {
  std::string_view argument;
  std::optional<std::size_t> index;

  std::string text() const;
};

/// Raises a TypeError unless `sequences` can be iterated over.
void require_sequences(nb::handle sequences, std::string_view argument);

/// Adds labelled sequences to the corpus.
void read_sequences(nb::handle sequences, nb::handle labels, bool is_held_out,
                    crfsuite::ItemCorpus& corpus);

/// Replaces `keys` by those of the sequence's attributes in `model`.
void read_keys(nb::handle sequence, const SequencePlace& place, const crfsuite::ItemModel& model,
               FeatureDictReader& reader, FeatureKeys& keys);

/// The numbers of `labels`, which must be `length` of those in `known`.
Path read_path(nb::handle labels, std::size_t length, const LabelSet& known);

}  // namespace trellis::python
