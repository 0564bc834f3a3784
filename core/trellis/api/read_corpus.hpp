#pragma once

#include <trellis/corpus/corpus.hpp>

namespace trellis {

/// Reads a corpus of the user's. Their own reading options override those that it is given.
using ReadCorpus = std::function<Corpus(const ReadOptions&)>;

}  // namespace trellis
