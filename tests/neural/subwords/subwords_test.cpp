#include <trellis/base/random.hpp>
#include <trellis/neural/subwords/subwords_storage.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <support/labelled.hpp>

namespace trellis::testing {
namespace {

std::vector<std::uint32_t> subword_numbers(const Subwords& vocabulary, std::string_view word) {
  std::vector<std::uint32_t> numbers;
  Subwords::Scratch scratch;
  vocabulary.append(word, numbers, scratch);
  return numbers;
}

// An added token is shown as its number.
std::string subwords_of(const Subwords& vocabulary, std::string_view word) {
  std::string text;
  for (const std::uint32_t number : subword_numbers(vocabulary, word)) {
    if (!text.empty()) text += ' ';
    text += number < vocabulary.pieces().size() ? std::string(vocabulary.pieces()[number])
                                                : std::to_string(number);
  }
  return text;
}

std::string random_letters(Random& random, std::size_t count) {
  std::string text;
  while (text.size() < count) text += "abc"[random.below(3)];
  return text;
}

// Each merge is two pieces that are already there.
BytePairs byte_pairs_with(const std::string& bytes, const std::vector<std::string>& pairs) {
  std::vector<std::string> texts{"<s>", "</s>", "<unk>"};
  const StringList singles = split_at_spaces(bytes);
  for (std::size_t index = 0; index < singles.size(); ++index) texts.emplace_back(singles[index]);
  const auto number = [&](std::string_view text) {
    if (std::ranges::count(texts, text) == 0) texts.emplace_back(text);
    return static_cast<std::uint32_t>(std::ranges::find(texts, text) - texts.begin());
  };
  std::vector<BytePairs::Merge> merges;
  for (const std::string& pair : pairs) {
    const StringList two = split_at_spaces(pair);
    merges.push_back({number(two[0]), number(two[1]), number(std::string(two[0]).append(two[1]))});
  }
  StringList pieces;
  for (const std::string& text : texts) pieces.push_back(text);
  return {pieces, merges};
}

Unigram unigram_with(std::string_view texts, CharacterMap normalizer = {}) {
  const StringList pieces = split_at_spaces(std::string("<s> </s> <unk> ").append(texts));
  return {pieces, std::vector<float>(pieces.size(), -1), std::move(normalizer)};
}

// Joins the leftmost pair of the earliest merge, and starts again.
std::string merged_plainly(std::string_view word, const std::vector<std::string>& pairs) {
  std::string text = " Ġ ";
  for (const char letter : word) text.append({letter, ' '});
  for (std::size_t rank = 0; rank < pairs.size();) {
    const std::size_t at = text.find(" " + pairs[rank] + " ");
    rank = at == std::string::npos ? rank + 1 : 0;
    if (at != std::string::npos) text.erase(text.find(' ', at + 1), 1);
  }
  return text.substr(1, text.size() - 2);
}

TEST_CASE("BPE's heap makes the merges that a plain search makes") {
  Random random(5);
  for (int trial = 0; trial < 30; ++trial) {
    std::vector<std::string> known{"a", "b", "c"};
    std::vector<std::string> pairs;
    while (pairs.size() < 15) {
      const std::string left = known[random.below(known.size())];
      const std::string right = known[random.below(std::min<std::size_t>(known.size(), 6))];
      const std::string pair = std::string(left).append(" ").append(right);
      if (std::ranges::count(pairs, pair) > 0) continue;
      pairs.push_back(pair);
      known.push_back(left + right);
    }
    const Subwords vocabulary(byte_pairs_with("Ġ a b c", pairs));
    for (int words = 0; words < 20; ++words) {
      const std::string word = random_letters(random, 1 + random.below(30));
      REQUIRE(subwords_of(vocabulary, word) == merged_plainly(word, pairs));
    }
  }
}

TEST_CASE("BPE merges only within a run of letters, numbers or signs, or an English ending") {
  const Subwords vocabulary(byte_pairs_with(
      "Ġ a s 1 ' . Ã ©", {"a 1", "1 .", "a '", "s a", "Ġ Ġ", "' s", "Ã ©", "a Ã©", "Ġ a"}));
  CHECK(subwords_of(vocabulary, "a1.") == "Ġa 1 .");
  CHECK(subwords_of(vocabulary, "a'sa") == "Ġa 's a");
  CHECK(subwords_of(vocabulary, "'s") == "Ġ ' s");
  CHECK(subwords_of(vocabulary, "aé") == "Ġ aÃ©");
  CHECK(subwords_of(vocabulary, "a   a") == "Ġa ĠĠ Ġa");
  CHECK(subwords_of(vocabulary, "") == "<unk>");
}

double best_cut_by_enumeration(const Unigram& unigram, std::string_view text) {
  double best = text.empty() ? 0 : -HUGE_VAL;
  for (std::size_t number = 0; number < unigram.pieces().size(); ++number) {
    const std::string_view piece = unigram.pieces()[number];
    if (!text.starts_with(piece)) continue;
    best = std::max(best, unigram.scores()[number] +
                              best_cut_by_enumeration(unigram, text.substr(piece.size())));
  }
  return best;
}

TEST_CASE("Unigram finds the best of all the ways to cut a word") {
  Random random(6);
  const StringList pieces =
      split_at_spaces("<s> </s> <unk> ▁ a b c ▁a ▁bc ab ba cc abc bca aab cabca");
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<float> scores(pieces.size());
    for (float& score : scores) score = static_cast<float>(-10 * random.uniform());
    const Unigram unigram(pieces, scores, {});
    const std::string word = random_letters(random, 1 + random.below(10));
    std::string spelt;
    double score = 0;
    for (const std::uint32_t number : subword_numbers(Subwords(unigram), word)) {
      spelt += pieces[number];
      score += scores[number];
    }
    REQUIRE(spelt == "▁" + word);
    REQUIRE(score == doctest::Approx(best_cut_by_enumeration(unigram, spelt)));
  }
}

TEST_CASE("Unigram normalizes, splits at spaces, and joins unknown characters") {
  const CharacterMap normalizer({"Ａ", "e\u0301", "\u200b", "²"}, {"a", "é", " ", "2"});
  const Subwords vocabulary(unigram_with("▁ ▁a a é 2 < s >", normalizer));
  CHECK(subwords_of(vocabulary, "Ａe\u0301") == "▁a é");
  CHECK(subwords_of(vocabulary, "a\u200ba▁a") == "▁a ▁a ▁a");
  CHECK(subwords_of(vocabulary, "a🦀🦀a") == "▁a <unk> a");
  CHECK(subwords_of(vocabulary, "<s>") == "▁ < s >");
  CHECK(subwords_of(vocabulary, "\u200b") == "<unk>");
  // As in transformers, a mark is lost with a short character that is replaced, and not a long one.
  CHECK(subwords_of(vocabulary, "²\u0301") == "▁ 2");
  CHECK(subwords_of(vocabulary, "Ａ\u0301\u0301") == "▁a <unk>");
}

TEST_CASE("a table of characters that leads in circles, or out of bounds, is refused") {
  const auto unpack = [](const std::vector<std::uint32_t>& units) {
    std::string bytes(4 * units.size() + 4, '\0');
    const auto length = static_cast<std::uint32_t>(4 * units.size());
    std::memcpy(bytes.data(), &length, 4);
    std::memcpy(&bytes[4], units.data(), length);
    return CharacterMap::unpack(bytes);
  };
  std::vector<std::uint32_t> units(256);
  CHECK(unpack(units).sources().empty());
  units['a'] = 0xffffU << 10 | 0x100 | 'a';
  CHECK_THROWS_WITH(unpack(units), doctest::Contains("damaged"));
  for (std::uint32_t byte = 0; byte < units.size(); ++byte) units[byte] = byte << 10 | byte;
  CHECK_THROWS_WITH(unpack(units), doctest::Contains("damaged"));
}

std::vector<Subwords> vocabularies_with_added_tokens() {
  const std::vector<AddedToken> added{{.text = "a-1", .number = 20},
                                      {.text = "a-11", .number = 21},
                                      {.text = "[E]", .number = 22, .is_normalized = false},
                                      {.text = "bb", .number = 23, .is_whole_word = true}};
  const WordPiece word_piece(split_at_spaces("[UNK] [CLS] [SEP] a b ##b"), {.lower_case = true});
  return {Subwords(word_piece, added), Subwords(byte_pairs_with("Ġ a b", {"Ġ a"}), added),
          Subwords(unigram_with("▁a a b", {{"A"}, {"a"}}), added)};
}

TEST_CASE("an added token is kept whole wherever it stands, and the longest wins") {
  const std::vector<Subwords> all = vocabularies_with_added_tokens();
  CHECK(subwords_of(all[0], "aA-11a[E] bb abb") == "a 21 a 22 23 a ##b ##b");
  CHECK(subwords_of(all[0], "[e]") == "[UNK] [UNK] [UNK]");
  CHECK(subwords_of(all[1], "aa-1abb[E]bb") == "Ġa 20 Ġa b b 22 23");
  CHECK(subwords_of(all[2], "AA-1abb") == "▁a 20 ▁a b b");
  CHECK(all[0].size() == 24);
}

TEST_CASE("each vocabulary comes back from a file, and not under plain WordPiece's name") {
  for (const Subwords& vocabulary : vocabularies_with_added_tokens()) {
    ArchiveWriter writer;
    put_subwords(writer, "bert", vocabulary);
    const std::string bytes = writer.finish("key", "value");
    const ArchiveReader reader(bytes);
    CHECK(!reader.has("bert.pieces"));
    const std::string word = "aA-1 abb[E][e]bb";
    CHECK(subword_numbers(get_subwords(reader, "bert"), word) == subword_numbers(vocabulary, word));
  }
}

}  // namespace
}  // namespace trellis::testing
