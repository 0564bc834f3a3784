#pragma once

#include <trellis/corpus/corpus.hpp>

#include <optional>

// Addresses, references and commands are records, and not prose. The full stops in "Smith, J. 2001.
// Parsing. MIT Press" end no sentences, and a model must see all of it to know which part is which.
namespace trellis {

/// If the labels show that the corpus's texts are records: the rule that keeps such a record whole.
std::optional<SentenceRule> rule_for_records(const Corpus& corpus);

/// Joins the sentences that reading cut from one text, unless `rule` would cut there too.
void join_records(Corpus& corpus, SentenceRule rule);

}  // namespace trellis
