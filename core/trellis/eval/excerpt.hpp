#pragma once

#include <trellis/corpus/corpus.hpp>

#include <cstddef>
#include <string>

namespace trellis {

/// Some tokens of a corpus, with a few words on each side.
struct Excerpt {
  std::size_t sentence = 0;  ///< From 0, as is `token`.
  std::size_t token = 0;
  std::string file;
  std::size_t line = 0;  ///< 0 if it is not known.
  std::string before;
  std::string text;
  std::string after;

  /// "before [text] after".
  std::string bracketed() const;
  /// "file:line", or else the sentence's number from 1.
  std::string place() const;
};

Excerpt excerpt_of(const Corpus& corpus, std::size_t sentence, Range tokens);

/// The `tokens` of `words`, with spaces between them.
std::string join_words(const StringList& words, Range tokens);

}  // namespace trellis
