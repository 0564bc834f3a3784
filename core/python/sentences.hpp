#pragma once

#include <trellis/api/read_corpus.hpp>

#include <span>

#include "bindings.hpp"

// Sentences and corpora, from Python's values. All of this needs the GIL, unless it says otherwise.
namespace trellis::python {

/// Fills an empty sentence from a list of words, or from an Example. `place` names it in messages.
void read_sentence(nb::handle given, std::string_view place, Sentence& sentence);

/// Gives each token the attributes that function(words, index) returns. None gives it none.
void apply_feature_function(nb::handle function, std::span<Sentence> sentences);

/// Reads a list of Examples, or a CorpusFiles, and applies the feature function. The result may be
/// called without the GIL, while both arguments live. It is empty if `source` is None.
ReadCorpus corpus_reader(nb::handle source, nb::handle function);

}  // namespace trellis::python
