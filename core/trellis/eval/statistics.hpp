#pragma once

#include <trellis/eval/evaluation.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace trellis {

/// The tokens of one label, or the spans of one type.
struct Tally {
  std::string name;
  std::size_t count = 0;
  std::size_t distinct = 0;  ///< Different words, or for spans, different phrases.
  Excerpt example;           ///< The first use of the commonest of them.
};

/// What a labelled corpus holds.
struct CorpusStatistics {
  Scheme scheme = Scheme::none;
  std::size_t documents = 0;
  std::size_t sentences = 0;
  std::size_t tokens = 0;
  std::size_t distinct_words = 0;
  std::size_t longest_sentence = 0;
  IllegalCounts illegal;
  std::vector<Tally> labels;  ///< Commonest first, as are `types`.
  std::vector<Tally> types;   ///< Read leniently.
};

CorpusStatistics describe_corpus(const Corpus& corpus);

}  // namespace trellis
