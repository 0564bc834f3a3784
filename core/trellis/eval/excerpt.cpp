#include <trellis/eval/excerpt.hpp>

#include <trellis/base/format.hpp>

#include <algorithm>

namespace trellis {

std::string Excerpt::bracketed() const {
  return fmt::format("{}{}{}{}{}", before, before.empty() ? "[" : " [", text,
                     after.empty() ? "]" : "] ", after);
}

std::string Excerpt::place() const {
  if (line == 0) return fmt::format("sentence {}", sentence + 1);
  return file.empty() ? fmt::format("line {}", line) : fmt::format("{}:{}", file, line);
}

Excerpt excerpt_of(const Corpus& corpus, std::size_t sentence, Range tokens) {
  constexpr std::size_t context = 5;
  const StringList& words = corpus.sentences[sentence].words();
  const Location where = corpus.locate(sentence, tokens.begin);
  return {
      .sentence = sentence,
      .token = tokens.begin,
      .file = std::string(where.file),
      .line = where.line,
      .before = join_words(words, {tokens.begin - std::min(tokens.begin, context), tokens.begin}),
      .text = join_words(words, tokens),
      .after = join_words(words, {tokens.end, std::min(tokens.end + context, words.size())})};
}

std::string join_words(const StringList& words, Range tokens) {
  std::string text;
  for (std::size_t token = tokens.begin; token < tokens.end; ++token) {
    if (token > tokens.begin) text += ' ';
    text += words[token];
  }
  return text;
}

}  // namespace trellis
