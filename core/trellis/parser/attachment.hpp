#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/parser/parser.hpp>

#include <cstddef>
#include <string>

namespace trellis {

/// How many words a parser attached rightly. As in the CoNLL 2018 shared task, punctuation counts,
/// and a relation's subtype (the "poss" of "nmod:poss") does not.
struct Attachment {
  std::size_t sentences = 0;
  std::size_t tokens = 0;
  std::size_t right_heads = 0;
  std::size_t right_heads_and_relations = 0;

  void add(const Tree& gold, const Tree& predicted);
  double unlabelled() const;  ///< The unlabelled attachment score, UAS.
  double labelled() const;    ///< The labelled attachment score, LAS.
};

/// `gold` must have been read with treebank_options().
Attachment evaluate_parser(const ParserModel& model, const Corpus& gold);

std::string attachment_text(const Attachment& attachment);
std::string attachment_json(const Attachment& attachment);

}  // namespace trellis
