#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/corpus/transforms/split.hpp>
#include <trellis/corpus/writer.hpp>

#include <string>

namespace trellis {

/// The output that is most like the corpus's own format.
Output output_like(const Corpus& corpus);

/// The chosen sentences with their gold labels, as a file. Gives a notice of whatever the format
/// cannot hold. Read the corpus with ReadOptions::keeps_rows, for its comments to carry over.
std::string write_corpus(const Corpus& corpus, const Selection& selection, WriteOptions options,
                         const Notice& notice);

}  // namespace trellis
