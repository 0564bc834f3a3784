#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/corpus/writer.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace trellis {

/// Indices of sentences.
using Selection = std::vector<std::size_t>;

/// Deals the sentences into parts whose sizes are in the proportion of `shares`: in their order,
/// or shuffled if there is a seed. Documents stay whole where there are enough of them to deal.
/// Throws if a part would be empty.
std::vector<Selection> split_corpus(const Corpus& corpus, std::span<const double> shares,
                                    std::optional<std::uint64_t> seed);

/// The output that is most like the corpus's own format.
Output output_like(const Corpus& corpus);

/// The chosen sentences with their gold labels, as a file. Gives a notice of whatever the format
/// cannot hold. Read the corpus with ReadOptions::keeps_rows, for its comments to carry over.
std::string write_corpus(const Corpus& corpus, const Selection& selection, WriteOptions options,
                         const Notice& notice);

}  // namespace trellis
