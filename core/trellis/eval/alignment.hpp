#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/lattice/lattice.hpp>

#include <span>
#include <vector>

// Puts predictions and gold labels in the same terms, so that they can be compared by index.
namespace trellis {

/// A label for each token of a corpus.
struct LabelledPaths {
  LabelSet labels;
  std::vector<Path> paths;  ///< One for each sentence.

  /// Appends a sentence's labels by name.
  void add(const StringList& names);
};

/// The corpus's own labels, read in `scheme`.
LabelledPaths paths_of(const Corpus& corpus, Scheme scheme);

/// The scheme in which to score against `gold`. It is gold's own, except that bare labels such as
/// QTY cannot show one, and are spans if the `model` learnt them as IO.
Scheme scoring_scheme(const Corpus& gold, Scheme model = Scheme::none);

/// `predicted`, respelled in the scheme and names of `labels`, which gains those that it lacks.
/// Between two schemes it is the spans that carry over, as `mode` reads them.
std::vector<Path> translate(const LabelledPaths& predicted, SpanMode mode, LabelSet& labels);

/// For each predicted label, the gold label that it meets most often, or `missing` if it is unused.
std::vector<int> map_many_to_one(const LabelledPaths& predicted, const LabelledPaths& gold);

/// `paths` with each label replaced by its entry in `mapping`.
std::vector<Path> relabel(std::vector<Path> paths, std::span<const int> mapping);

/// Throws, naming the place, unless both have the same words in the same sentences.
void require_same_words(const Corpus& gold, const Corpus& predicted);

}  // namespace trellis
