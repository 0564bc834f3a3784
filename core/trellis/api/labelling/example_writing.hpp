#pragma once

#include <trellis/api/labelling/example.hpp>
#include <trellis/api/read_corpus.hpp>

#include <span>
#include <string>

namespace trellis {

/// The labelled examples as a corpus, with their marks spelt in `scheme`.
Corpus corpus_of_examples(std::span<const Example> examples, Scheme scheme);

/// The same as a file. If they came from a corpus of tokens, `original` may read that again: its
/// scheme, other columns and comments are then kept, in each sentence whose tokens are as they
/// were.
std::string write_examples(std::span<const Example> examples, Scheme scheme, Output output,
                           const ReadCorpus& original, const Notice& notice);

}  // namespace trellis
