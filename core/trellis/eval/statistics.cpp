#include <trellis/eval/statistics.hpp>

#include <trellis/base/hash.hpp>

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>

namespace trellis {
namespace {

/// Counts the phrases of one label or type. They are known by their hashes.
class PhraseCounter {
 public:
  void add(const Corpus& corpus, std::size_t sentence, Range tokens) {
    std::uint64_t hash = 0;
    for (std::size_t token = tokens.begin; token < tokens.end; ++token) {
      hash = hash_combine(hash, hash_bytes(corpus.sentences[sentence].words()[token]));
    }
    Phrase& phrase = phrases_.try_emplace(hash, Phrase{sentence, tokens}).first->second;
    if (++phrase.count > commonest_.count) commonest_ = phrase;
    ++count_;
  }

  Tally tally(const Corpus& corpus, const std::string& name) const {
    return {name, count_, phrases_.size(),
            excerpt_of(corpus, commonest_.sentence, commonest_.tokens)};
  }

 private:
  struct Phrase {
    std::size_t sentence = 0;  ///< Where it first occurs.
    Range tokens;
    std::size_t count = 0;
  };

  std::unordered_map<std::uint64_t, Phrase> phrases_;
  Phrase commonest_;
  std::size_t count_ = 0;
};

void sort_tallies(std::vector<Tally>& tallies) {
  std::ranges::sort(tallies, [](const Tally& first, const Tally& second) {
    return first.count != second.count ? first.count > second.count : first.name < second.name;
  });
}

}  // namespace

CorpusStatistics describe_corpus(const Corpus& corpus) {
  CorpusStatistics result{.scheme = scheme_of(corpus), .sentences = corpus.sentences.size()};
  const LabelledPaths gold = paths_of(corpus, result.scheme);
  std::vector<PhraseCounter> labels(gold.labels.size());
  std::vector<PhraseCounter> types(gold.labels.type_count());
  std::unordered_set<std::string_view> words;
  std::vector<Span> spans;
  for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
    const Sentence& sentence = corpus.sentences[index];
    result.documents += sentence.starts_document || index == 0 ? 1 : 0;
    result.tokens += sentence.size();
    result.longest_sentence = std::max(result.longest_sentence, sentence.size());
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      words.insert(sentence.words()[token]);
      labels[gold.paths[index][token]].add(corpus, index, {token, token + 1});
    }
    gold.labels.find_spans(gold.paths[index], SpanMode::lenient, spans);
    for (const Span& span : spans) {
      types[span.type].add(
          corpus, index,
          {static_cast<std::size_t>(span.begin), static_cast<std::size_t>(span.end)});
    }
  }
  result.distinct_words = words.size();
  result.illegal = count_illegal(gold);
  for (int label = 0; label < gold.labels.size(); ++label) {
    result.labels.push_back(labels[label].tally(corpus, gold.labels.name(label)));
  }
  for (int type = 0; type < gold.labels.type_count(); ++type) {
    result.types.push_back(types[type].tally(corpus, gold.labels.type_name(type)));
  }
  sort_tallies(result.labels);
  sort_tallies(result.types);
  return result;
}

}  // namespace trellis
