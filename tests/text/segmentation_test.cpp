// What holds of any text, however odd.
#include <doctest/doctest.h>
#include <support/segments.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/random.hpp>
#include <trellis/text/unicode.hpp>

#include <algorithm>
#include <array>
#include <utility>

using namespace trellis;
using testing::repeated;

namespace {

constexpr std::array all_tokenizers{Tokenizer::ud, Tokenizer::penn, Tokenizer::fine,
                                    Tokenizer::whitespace, Tokenizer::characters};

std::string awkward_text(Random& random, std::size_t pieces) {
  static const std::vector<std::string_view> choices{" ",
                                                     " ",
                                                     " ",
                                                     " ",
                                                     " ",
                                                     "\n",
                                                     "\n",
                                                     "\r\n",
                                                     "\t",
                                                     "\u00a0",
                                                     ".",
                                                     ".",
                                                     ". ",
                                                     "?",
                                                     "!",
                                                     ",",
                                                     ":",
                                                     "-",
                                                     "'",
                                                     "’",
                                                     "\"",
                                                     "(",
                                                     ")",
                                                     "[1]",
                                                     "/",
                                                     "@",
                                                     "#",
                                                     "_",
                                                     "&",
                                                     "$",
                                                     "=",
                                                     "<3",
                                                     "…",
                                                     "。",
                                                     "।",
                                                     "a",
                                                     "I",
                                                     "s",
                                                     "n't",
                                                     "the",
                                                     "The",
                                                     "Oslo",
                                                     "words run on here",
                                                     "Dr",
                                                     "Inc",
                                                     "no",
                                                     "U.S",
                                                     "p.m",
                                                     "dont",
                                                     "l'",
                                                     "www.",
                                                     "http://",
                                                     "com",
                                                     "5",
                                                     "12",
                                                     "555-0100",
                                                     "é",
                                                     "Ж",
                                                     "北",
                                                     "कि",
                                                     "\u0301",
                                                     "\u200d",
                                                     "\u00ad",
                                                     "😀",
                                                     "🇳",
                                                     "\ufffd"};
  std::string text;
  while (pieces-- > 0) text += choices[random.below(choices.size())];
  return text;
}

bool is_blank_text(std::string_view text) {
  for (std::size_t offset = 0; offset < text.size();) {
    const unicode::Category category = unicode::category(unicode::next(text, offset));
    if (!unicode::is_blank(category) && category != unicode::Category::invisible) return false;
  }
  return true;
}

/// Whether the tokens are in order, hold whole code points, and leave out only what is blank.
bool covers(std::string_view text, const Segmentation& cut) {
  std::size_t end = 0;
  for (const Range token : cut.tokens) {
    if (token.begin < end || token.end <= token.begin || token.end > text.size() ||
        !unicode::starts_code_point(text[token.begin]) ||
        !is_blank_text(text.substr(end, token.begin - end)) ||
        text.substr(token.begin, token.end - token.begin).find_first_of(" \n") !=
            std::string_view::npos) {
      return false;
    }
    end = token.end;
  }
  return is_blank_text(text.substr(end)) &&
         std::ranges::adjacent_find(cut.sentence_ends, std::greater_equal{}) ==
             cut.sentence_ends.end() &&
         (cut.sentence_ends.empty() ? 0 : cut.sentence_ends.back()) == cut.tokens.size();
}

/// Whether `text`, arriving in pieces of up to `piece` bytes, is cut as `whole` is.
bool streams_alike(std::string_view text, TextOptions options, const Segmentation& whole,
                   Random& random, std::size_t piece) {
  Segmentation all, part;
  std::size_t start = 0;
  const auto keep = [&] {
    for (const std::size_t end : part.sentence_ends) {
      all.sentence_ends.push_back(all.tokens.size() + end);
    }
    for (const Range token : part.tokens) {
      all.tokens.push_back({start + token.begin, start + token.end});
    }
  };
  for (std::size_t arrived = 0; arrived < text.size();) {
    arrived = std::min(text.size(), arrived + 1 + random.below(piece));
    const std::size_t used = segment_settled(text.substr(start, arrived - start), options, part);
    keep();
    start += used;
    if (arrived - start > limits::text_sentence_bytes + 4) return false;
  }
  segment(text.substr(start), options, part);
  keep();
  return all.tokens == whole.tokens && all.sentence_ends == whole.sentence_ends;
}

}  // namespace

TEST_CASE("random text is covered exactly, and cut alike whole or in pieces") {
  Random random(1);
  Segmentation cut;
  for (int round = 0; round < 4000; ++round) {
    const std::string text = awkward_text(random, 1 + random.below(60));
    const TextOptions options{all_tokenizers[random.below(all_tokenizers.size())],
                              round % 4 == 0 ? SentenceRule::lines : SentenceRule::automatic};
    CAPTURE(text);
    segment(text, options, cut);
    REQUIRE(covers(text, cut));
    REQUIRE(streams_alike(text, options, cut, random, 8));
  }
}

TEST_CASE("a line that ends in a full stop is settled at once") {
  Segmentation cut;
  CHECK(segment_settled("Ana ran.\n", {}, cut) == 8);
  CHECK(segment_settled("Ana ran.", {}, cut) == 0);
  CHECK(segment_settled("Ana ran to the\n", {}, cut) == 0);
  CHECK(segment_settled("Ana ran to the\n", {.sentences = SentenceRule::lines}, cut) == 14);
}

TEST_CASE("run-on text is cut into sentences of a bounded length") {
  Segmentation cut;
  segment(repeated("word ", 100'000), {}, cut);
  CHECK(cut.tokens.size() == 100'000);
  std::size_t longest = 0, start = 0;
  for (const std::size_t end : cut.sentence_ends) {
    longest = std::max(longest, end - std::exchange(start, end));
  }
  CHECK(longest <= limits::text_sentence_words);
  CHECK(longest > limits::text_sentence_words / 2);

  segment(repeated("1", 100'000) + "x", {}, cut);
  CHECK(cut.tokens == std::vector<Range>{{0, 100'001}});
  segment(repeated(" ", limits::text_sentence_bytes - 2) + "Oslo", {}, cut);
  CHECK(cut.tokens.size() == 1);
}

// A quadratic scan of any of these would take minutes.
TEST_CASE("long repetitions are covered, and stream in bounded memory") {
  Random random(2);
  Segmentation cut;
  for (const std::string_view piece : {"1", "a.", "a-", "a@", "www.", ".", ". ", "\" ", "'s", "(",
                                       "\n", "a\n", "北", "\u0301", "😀\u200d", "Dr. "}) {
    CAPTURE(piece);
    const std::string text = repeated(piece, 250'000 / piece.size());
    const TextOptions options{all_tokenizers[random.below(all_tokenizers.size())]};
    segment(text, options, cut);
    CHECK(covers(text, cut));
    CHECK(streams_alike(text, options, cut, random, 100'000));
  }
}
