#pragma once

#include <trellis/corpus/corpus.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

// Cutting a corpus into parts that share no document. A document's names recur within it, so a
// score on sentences from the training documents is too good.
//
// A file that marks no documents is one document, unless it is the only file, has more than
// `longest_document_file` sentences, or there are too few files for the parts. Then it is taken for
// a collection, and is cut between any two sentences.
namespace trellis {

inline constexpr std::size_t longest_document_file = 500;

/// Indices of sentences.
using Selection = std::vector<std::size_t>;

/// Deals the documents into parts whose sizes are near the proportion of `shares`: in their order,
/// or shuffled if there is a seed. Throws if a part would be empty.
std::vector<Selection> split_corpus(const Corpus& corpus, std::span<const double> shares,
                                    std::optional<std::uint64_t> seed, const Notice& notice = {});

/// `count` stretches of about the same number of sentences, which together are the corpus.
std::vector<Range> cut_folds(const Corpus& corpus, std::size_t count, const Notice& notice = {});

/// Moves the last documents to a corpus of their own: as near to `count` sentences as they come.
Corpus take_last(Corpus& corpus, std::size_t count, const Notice& notice = {});

/// Moves sentences [begin, end) to a corpus of their own. Throws unless each is left with some.
Corpus take_sentences(Corpus& corpus, std::size_t begin, std::size_t end);

}  // namespace trellis
