// A corpus rarely says where its spaces were. So each sampled sentence is written out as a person
// would have typed it (no space before a comma, inside "did n't" or after the 200 of "200 g"), and
// every tokenizer cuts that text. The one that strays least from the corpus's own tokens wins.
#include <trellis/corpus/tokenizer_fit.hpp>

#include <trellis/text/fold.hpp>
#include <trellis/text/unicode.hpp>
#include <trellis/text/word_lists.hpp>

#include <algorithm>
#include <array>

namespace trellis {
namespace {

using unicode::Category;

constexpr scanning::WordList measuring_units(
    "g kg mg ml cl dl l oz lb lbs tsp tbsp cm mm km m gb mb ");
constexpr scanning::WordList written_clitics("n't 's 'm 'd 'll 're 've ");

/// Sentences typed out, a line each, with the place of each token.
struct TypedSample {
  std::string text;
  std::vector<Range> tokens;
  /// For each token, what it costs to leave it joined to the one before.
  std::vector<int> join_costs;
};

bool starts_with_ideograph(std::string_view word) {
  return unicode::category(unicode::first(word)) == Category::ideograph;
}

/// The cost of missing the boundary between two words that are typed with no space, or 0 if they
/// have one.
int join_cost(std::string_view left, std::string_view right) {
  // A quantity stuck to its unit loses two spans, while a word cut in two can still be one span.
  constexpr int quantity_cost = 4;
  if (unicode::is_ascii_digit(left.back()) && measuring_units.contains(right)) return quantity_cost;
  const auto is_among = [](std::string_view word, std::u32string_view marks) {
    return length_in(OffsetUnit::code_points, word) == 1 &&
           unicode::is_one_of(unicode::first(word), marks);
  };
  if (right == "." && left.ends_with('.')) return 0;
  return is_among(left, U"([$-") || is_among(right, U".,;:!?)]%-।،؟") ||
                 written_clitics.contains(right)
             ? 1
             : 0;
}

void type_sentence(const StringList& words, TypedSample& sample) {
  constexpr std::size_t most_words = 200;
  const std::size_t count = std::min(words.size(), most_words);
  bool is_unspaced = false;
  for (std::size_t index = 0; index < count; ++index) {
    is_unspaced |= starts_with_ideograph(words[index]);
  }
  std::string word, previous;
  for (std::size_t index = 0; index < count; ++index) {
    word.clear();
    append_folded(prefix(words[index], most_words), word);
    if (word.empty()) continue;
    const int cost = previous.empty() ? 0 : is_unspaced ? 1 : join_cost(previous, word);
    if (cost == 0) sample.text += ' ';
    sample.tokens.push_back({sample.text.size(), sample.text.size() + word.size()});
    sample.join_costs.push_back(cost);
    sample.text += word;
    previous.swap(word);
  }
  sample.text += '\n';
}

struct TokenMisfit {
  std::size_t broken = 0;  ///< Tokens of the corpus that are cut inside.
  std::size_t cost = 0;    ///< Those, and the boundaries that are missed.
};

TokenMisfit measure_misfit(const TypedSample& sample, Tokenizer tokenizer) {
  Segmentation cut;
  segment(sample.text, {tokenizer, SentenceRule::lines}, cut);
  TokenMisfit misfit;
  auto found = cut.tokens.begin();
  for (std::size_t index = 0; index < sample.tokens.size(); ++index) {
    const Range token = sample.tokens[index];
    while (found != cut.tokens.end() && found->end <= token.begin) ++found;
    if (found == cut.tokens.end()) break;
    if (found->begin < token.begin) {
      misfit.cost += static_cast<std::size_t>(sample.join_costs[index]);
    }
    if (found->end < token.end) ++misfit.broken;
  }
  misfit.cost += misfit.broken;
  return misfit;
}

}  // namespace

Tokenizer fit_tokenizer(const Corpus& corpus) {
  constexpr std::size_t sampled_sentences = 2000;
  const std::size_t step = corpus.sentences.size() / sampled_sentences + 1;
  TypedSample sample;
  for (std::size_t index = 0; index < corpus.sentences.size(); index += step) {
    type_sentence(corpus.sentences[index].words(), sample);
  }
  if (sample.tokens.empty()) return Tokenizer::ud;

  // On a tie the earlier wins. `characters` can tie only if nearly every token is a character.
  constexpr std::array candidates{Tokenizer::characters, Tokenizer::ud, Tokenizer::penn,
                                  Tokenizer::fine, Tokenizer::whitespace};
  std::array<TokenMisfit, candidates.size()> misfits;
  std::ranges::transform(candidates, misfits.begin(),
                         [&](Tokenizer tokenizer) { return measure_misfit(sample, tokenizer); });
  const auto best = std::ranges::min_element(misfits, {}, &TokenMisfit::cost);
  // No rule finds the words of Chinese, for one: text for such a model has to come cut already.
  if (best->broken * 4 > sample.tokens.size()) return Tokenizer::whitespace;
  return candidates[static_cast<std::size_t>(best - misfits.begin())];
}

}  // namespace trellis
