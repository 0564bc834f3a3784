#pragma once

#include "engine.hpp"

// The classes of _results.py, made straight from the library's own results. This needs the GIL.
namespace trellis::python {

/// A Sentence. Its tokens and spans are slices of the str `text`.
nb::object sentence_result(const Engine& engine, nb::handle text, const Sentence& sentence,
                           const Tagging& tagging);

/// A list with a TaggedText for each of the batch's texts, which are `texts`.
nb::object text_results(const Engine& engine, const nb::tuple& texts, TextBatch& batch);

}  // namespace trellis::python
