// The English Web Treebank's raw text, scored as in the CoNLL 2018 shared task: a word or a
// sentence is right if both its ends are.
#include <doctest/doctest.h>
#include <support/public_corpora.hpp>
#include <trellis/text/tokenizer.hpp>

#include <algorithm>
#include <set>
#include <utility>

using namespace trellis;

namespace {

using Extents = std::set<std::pair<std::size_t, std::size_t>>;

struct RawTreebank {
  std::string text;  // A blank line between paragraphs, and a space between their sentences.
  Extents words;
  Extents sentences;
};

RawTreebank read_raw_treebank(const std::string& conllu) {
  RawTreebank treebank;
  std::istringstream lines(conllu);
  std::size_t offset = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t tab = line.find('\t');
    if (line.starts_with("# newpar") || line.starts_with("# newdoc")) {
      treebank.text += "\n\n";
    } else if (constexpr std::string_view key = "# text = "; line.starts_with(key)) {
      offset = treebank.text.size();
      treebank.text += line.substr(key.size());
      treebank.sentences.emplace(offset, treebank.text.size());
      treebank.text += ' ';
    } else if (!line.empty() && line.find_first_not_of("0123456789") == tab) {
      const std::string form = line.substr(tab + 1, line.find('\t', tab + 1) - tab - 1);
      const std::size_t begin = treebank.text.find(form, offset);
      REQUIRE(begin != std::string::npos);
      offset = begin + form.size();
      treebank.words.emplace(begin, offset);
    }
  }
  return treebank;
}

double extent_f1(const Extents& gold, const Extents& found) {
  const auto correct =
      std::ranges::count_if(found, [&gold](auto extent) { return gold.contains(extent); });
  return 200.0 * static_cast<double>(correct) / static_cast<double>(gold.size() + found.size());
}

}  // namespace

TEST_CASE("ud finds the words and sentences of the English Web Treebank" *
          testing::needs_corpus("ud-english-ewt/en_ewt-ud-test.conllu")) {
  const RawTreebank gold = read_raw_treebank(testing::public_corpus());
  Segmentation cut;
  segment(gold.text, {}, cut);
  Extents words, sentences;
  for (const Range token : cut.tokens) words.emplace(token.begin, token.end);
  std::size_t first = 0;
  for (const std::size_t end : cut.sentence_ends) {
    sentences.emplace(cut.tokens[std::exchange(first, end)].begin, cut.tokens[end - 1].end);
  }
  const double word_f1 = extent_f1(gold.words, words);
  const double sentence_f1 = extent_f1(gold.sentences, sentences);
  MESSAGE("word F1 ", word_f1, ", sentence F1 ", sentence_f1);
  CHECK(word_f1 >= 98.5);
  CHECK(sentence_f1 >= 80);
}
