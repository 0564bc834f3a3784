#pragma once

#include <trellis/corpus/corpus.hpp>

#include <span>
#include <string>
#include <string_view>

// Almost any file can be cut into words and labels somehow. This is where a reading is put to the
// user in one line, and refused if it makes no sense.
namespace trellis {

/// As in "read a.tsv as columns: words from column 1, labels from column 2 (not 3); scheme iob2;
/// 2 sentences, 7 tokens, 4 spans".
std::string describe_reading(const Corpus& corpus);

/// Throws if one file's words are blanks, ids or whole texts, or its labels as varied as words are.
/// A column that the user chose is taken on trust.
void check_plausible(std::span<const Sentence> sentences, std::string_view file,
                     const ReadingChoices& choices, const ReadOptions& options);

/// Throws if no label is anything but O, so that a model could learn nothing.
void require_something_labelled(const Corpus& corpus);

}  // namespace trellis
