#include <doctest/doctest.h>
#include <trellis/base/format.hpp>
#include <trellis/neural/subwords/piece_windows.hpp>

#include <algorithm>
#include <support/tiny_bert.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

std::string pieces_of(std::string_view word, WordPiece::Options options = {}) {
  const WordPiece vocabulary(split_at_spaces("[UNK] [SEP] [ ] SEP un una ##ff ##ffa ##able ##ble a "
                                             "##a cafe café - ’ € ##€ 北 京 ##京 ᄒ ##ᅡ ##ᆫ"),
                             options);
  std::vector<std::uint32_t> numbers;
  vocabulary.append(word, numbers);
  std::string text;
  for (const std::uint32_t number : numbers) {
    text += fmt::format("{}{}", text.empty() ? "" : " ", vocabulary.pieces()[number]);
  }
  return text;
}

}  // namespace

TEST_CASE("a word is spelled by the longest pieces first, or is unknown as a whole") {
  CHECK(pieces_of("unaffable") == "una ##ffa ##ble");
  CHECK(pieces_of("unaffx") == "[UNK]");
  CHECK(pieces_of("able") == "a ##ble");
  CHECK(pieces_of(std::string(100, 'a')).starts_with("a ##a"));
  CHECK(pieces_of(std::string(101, 'a')) == "[UNK]");
}

TEST_CASE("punctuation, spaces and ideographs cut a word, and other symbols do not") {
  CHECK(pieces_of("un-x’a") == "un - [UNK] ’ a");
  CHECK(pieces_of("a\u00a0a\ta") == "a a a");
  CHECK(pieces_of("a€") == "a ##€");
  CHECK(pieces_of("北京") == "北 京");
  CHECK(pieces_of("北京", {.split_ideographs = false}) == "北 ##京");
  CHECK(pieces_of("[SEP]") == "[ SEP ]");
}

TEST_CASE("control characters vanish, but every word has a piece") {
  CHECK(pieces_of("u\u00adn\u200b\ufffda") == "una");
  CHECK(pieces_of("\u200d") == "[UNK]");
  CHECK(pieces_of("") == "[UNK]");
}

TEST_CASE("case and accents go only if the options say so") {
  CHECK(pieces_of("CAFÉ") == "[UNK]");
  CHECK(pieces_of("CAFÉ", {.lower_case = true}) == "café");
  CHECK(pieces_of("CAFÉ", {.lower_case = true, .strip_accents = true}) == "cafe");
  CHECK(pieces_of("cafe\u0301", {.strip_accents = true}) == "cafe");
  CHECK(pieces_of("ặ 한", {.strip_accents = true}) == "a ᄒ ##ᅡ ##ᆫ");
}

TEST_CASE("windows give every word once, at its first piece, with context on both sides") {
  const WordPiece vocabulary = tiny_word_piece();
  const Subwords subwords(vocabulary);
  const StringList choices{"the", "Zorps", "Ana", "", std::string(50, '.')};
  Random random(3);
  for (const std::size_t positions : {3, 4, 18, 40, 512}) {
    std::vector<StringList> sentences(6);
    PieceWindows windows(subwords, positions);
    for (StringList& words : sentences) {
      for (std::size_t left = random.below(200); left > 0; --left) {
        words.push_back(choices[random.below(choices.size())]);
      }
      windows.add_sentence(words);
    }
    REQUIRE(windows.group_count() > 1);

    std::vector<int> next(sentences.size());
    const std::size_t context = (positions - 2) / 8;
    bool is_right = true;
    for (std::size_t index = 0; index < windows.group_count(); ++index) {
      const auto group = windows.group(index);
      for (const RowRange window : group.windows) {
        is_right &= window.count <= positions &&
                    group.pieces[window.first] == vocabulary.number_of("[CLS]") &&
                    group.pieces[window.first + window.count - 1] == vocabulary.number_of("[SEP]");
      }
      for (const auto& [sentence, token, row, pieces] : group.words) {
        std::vector<std::uint32_t> own;
        vocabulary.append(sentences[sentence][token], own);
        const RowRange window = *std::ranges::find_if(
            group.windows, [row = row](RowRange range) { return row < range.first + range.count; });
        is_right &= token == next[sentence]++ && group.pieces[row] == own[0];
        is_right &= row - window.first > std::min<std::size_t>(context, token);
        is_right &= window.first + window.count - row - 1 >
                    std::min(context, sentences[sentence].size() - token - 1);
      }
    }
    CHECK(is_right);
    for (std::size_t index = 0; index < sentences.size(); ++index) {
      CHECK(next[index] == sentences[index].size());
    }
  }
}
