#pragma once

#include <trellis/eval/alignment.hpp>

#include <sstream>
#include <string>
#include <vector>

namespace trellis::testing {

inline StringList split_at_spaces(const std::string& line) {
  StringList items;
  std::istringstream stream(line);
  for (std::string item; stream >> item;) items.push_back(item);
  return items;
}

// A sentence for each line of labels. Without lines of `words`, the labels serve as words too.
inline Corpus corpus_with(const std::vector<std::string>& labels,
                          const std::vector<std::string>& words = {}) {
  Corpus corpus;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    Sentence& sentence = corpus.sentences.emplace_back();
    sentence.labels = split_at_spaces(labels[index]);
    sentence.words() = words.empty() ? sentence.labels : split_at_spaces(words[index]);
  }
  return corpus;
}

inline LabelledPaths predictions(const std::vector<std::string>& labels, Scheme scheme) {
  return paths_of(corpus_with(labels), scheme);
}

}  // namespace trellis::testing
