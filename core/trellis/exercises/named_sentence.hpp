#pragma once

#include <trellis/exercises/kinds.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/lattice/lattice.hpp>

namespace trellis::exercises {

/// A made-up sentence with three to five names in it.
struct NamedSentence {
  std::vector<std::string> words;
  std::vector<Span> spans;
};

const std::vector<std::string>& name_types();

/// O, and then B- and I- for each of name_types().
LabelSet name_labels();

/// The labels of those spans, as indices into `labels`.
Path spell_names(LabelSet& labels, std::span<const Span> spans, std::size_t length);

/// With `has_neighbours`, two of its names have the same type and no word between them.
NamedSentence draw_named_sentence(Random& random, bool has_neighbours);

}  // namespace trellis::exercises
