#include <trellis/corpus/tokenizer_fit.hpp>

#include <trellis/text/fold.hpp>

#include <algorithm>

namespace trellis {

Tokenizer fit_tokenizer(const Corpus& corpus) {
  constexpr std::size_t sample = 2000;
  std::size_t tokens = 0, hyphenated = 0;
  for (std::size_t index = 0; index < std::min(sample, corpus.sentences.size()); ++index) {
    const StringList& words = corpus.sentences[index].words();
    for (std::size_t token = 0; token < words.size(); ++token, ++tokens) {
      if (words[token].size() > 4 && words[token].find('-') != std::string_view::npos) ++hyphenated;
    }
  }
  return hyphenated * 150 > tokens ? Tokenizer::penn : Tokenizer::ud;
}

}  // namespace trellis
