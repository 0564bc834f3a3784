#pragma once

#include <trellis/corpus/reader.hpp>
#include <trellis/parser/eisner.hpp>

#include <string>

// Dependency trees in CoNLL-U. The sentence's labels are its part-of-speech tags.
namespace trellis {

struct Tree {
  Heads heads;
  StringList relations;  ///< For each token, from 0.
};

/// `options`, set to read what the calls below need.
ReadOptions treebank_options(ReadOptions options);

/// The tree in the sentence's rows. Throws a TokenError if they hold none.
Tree read_tree(const Sentence& sentence);

/// Appends the sentence as it was read, with `tree` in its columns HEAD and DEPREL.
void write_tree(Sentence sentence, const Tree& tree, std::string& out);

}  // namespace trellis
