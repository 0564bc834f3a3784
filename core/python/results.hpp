#pragma once

#include "engine.hpp"

// The classes of _results.py, made straight from the library's own results. This needs the GIL.
namespace trellis::python {

/// A Sentence. Its tokens and spans are slices of the str `text`.
nb::object sentence_result(const Engine& engine, nb::handle text, const Sentence& sentence,
                           const Tagging& tagging);

/// A TaggedText, for one of the batch's texts.
nb::object text_result(const Engine& engine, nb::handle text, TextBatch& batch, std::size_t index);

}  // namespace trellis::python
