#include <doctest/doctest.h>
#include <trellis/patterns/matcher.hpp>

#include <algorithm>
#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

std::string matches_of(std::vector<PatternSource> sources, const Sentence& sentence) {
  const PatternSet set(std::move(sources), Tokenizer::ud);
  std::vector<PatternMatch> matches;
  Matcher(set).find(sentence, matches);
  std::string text;
  for (const PatternMatch& match : matches) {
    text += fmt::format("{}{}-{} {}", text.empty() ? "" : ", ", match.begin, match.end,
                        set.types()[match.type]);
  }
  return text;
}

std::string matches_of(const std::string& patterns, const std::string& words) {
  return matches_of({{"p", patterns}}, sentence_of(words));
}

std::string pattern_line(const std::string& tokens, const std::string& more = "") {
  return fmt::format(R"({{"label": "X", "pattern": [{}]{}}})", tokens, more);
}

/// A step over words of one letter.
struct LetterStep {
  std::string letters;
  std::string op;
};

/// By the definition, with no automaton.
bool spells_exactly(std::span<const LetterStep> steps, std::string_view text) {
  if (steps.empty()) return text.empty();
  const std::string& op = steps[0].op;
  const std::size_t least = op == "?" || op == "*" ? 0 : op == "{2,3}" ? 2 : 1;
  const std::size_t most = op == "*" || op == "+" ? text.size() : op == "{2,3}" ? 3 : 1;
  for (std::size_t count = 0; count <= std::min(most, text.size()); ++count) {
    if (count > 0 && (steps[0].letters.find(text[count - 1]) == std::string::npos) != (op == "!")) {
      return false;
    }
    if (count >= least && spells_exactly(steps.subspan(1), text.substr(count))) return true;
  }
  return false;
}

std::string matches_by_enumeration(const std::vector<std::vector<LetterStep>>& patterns,
                                   const std::string& text) {
  std::vector<std::string> found(text.size());
  std::string taken(text.size(), ' ');
  for (std::size_t length = text.size(); length > 0; --length) {
    for (std::size_t begin = 0; begin + length <= text.size(); ++begin) {
      for (std::size_t type = 0; type < patterns.size(); ++type) {
        if (taken.find('x', begin) < begin + length) break;
        if (!spells_exactly(patterns[type], text.substr(begin, length))) continue;
        taken.replace(begin, length, length, 'x');
        found[begin] = fmt::format("{}-{} T{}", begin, begin + length, type);
      }
    }
  }
  std::string all;
  for (const std::string& one : found) all += (all.empty() || one.empty() ? "" : ", ") + one;
  return all;
}

}  // namespace

TEST_CASE("matches are those that enumeration finds, on seeded random patterns") {
  Random random(3);
  const auto letter = [&] { return static_cast<char>('a' + random.below(3)); };
  constexpr std::array operators{"", "", "", "?", "*", "+", "!", "{2,3}"};
  for (int round = 0; round < 600; ++round) {
    std::vector<std::vector<LetterStep>> patterns(1 + random.below(4));
    std::string file;
    for (std::size_t type = 0; type < patterns.size(); ++type) {
      std::string tokens;
      for (std::size_t count = 1 + random.below(4); count > 0; --count) {
        const char first = letter();
        const char second = random.below(2) == 0 ? first : letter();
        const std::string op = operators[random.below(operators.size())];
        patterns[type].push_back({{first, second}, op});
        tokens +=
            fmt::format(R"({}{{"LOWER": {}{}}})", tokens.empty() ? "" : ",",
                        first == second ? fmt::format(R"("{}")", first)
                                        : fmt::format(R"({{"IN": ["{}", "{}"]}})", first, second),
                        op.empty() ? "" : fmt::format(R"(, "OP": "{}")", op));
      }
      file += fmt::format(R"({{"label": "T{}", "pattern": [{}]}})", type, tokens) + '\n';
    }
    std::string text;
    std::string words;
    for (std::size_t count = 1 + random.below(12); count > 0; --count) {
      text += letter();
      words += fmt::format("{}{}", words.empty() ? "" : " ", text.back());
    }
    CAPTURE(file);
    CAPTURE(text);
    REQUIRE(matches_of(file, words) == matches_by_enumeration(patterns, text));
  }
}

TEST_CASE("the longest match wins, then the user's, then the earlier") {
  const PatternSource shipped{"ours", "a b\tOURS\nx y z\tOURS", true};
  const PatternSource users{"theirs", "b c\tUSER\nx y\tUSER\nq\tFIRST\nq\tSECOND\nc d\tUSER"};
  CHECK(matches_of({shipped, users}, sentence_of("a b c d x y z q")) ==
        "1-3 USER, 4-7 OURS, 7-8 FIRST");
}

TEST_CASE("flags and shapes mean what they do in spaCy") {
  const auto holds = [](const std::string& test, const std::string& word) {
    return matches_of(pattern_line("{" + test + "}"), word) == "0-1 X";
  };
  const auto check = [&](const std::string& flag, const std::string& yes, const std::string& no) {
    for (const auto& [words, wanted] : {std::pair(yes, true), std::pair(no, false)}) {
      const StringList list = split_at_spaces(words);
      for (std::size_t index = 0; index < list.size(); ++index) {
        const std::string word(list[index]);
        CAPTURE(word);
        CHECK(holds(fmt::format(R"("{}": true)", flag), word) == wanted);
      }
    }
  };
  check("IS_TITLE", "Oslo O'Brien A Éire", "McDonald OSLO 1");
  check("is_upper", "USA U.S. B2B", "Usa 12");
  check("IS_DIGIT", "12 ²", "1.2 ½");
  check("IS_PUNCT", ", ... % « 。", "$ + a.");
  check("IS_CURRENCY", "$ € ₹", "US$");
  check("LIKE_NUM", "1,000.5 -3 1/2 Ten 21st third", "1/2/3 tens st");
  check("LIKE_URL", "www.a http://a a.org/b 8.8.8.8", "a@b.org 10.0.0.1 a.B end.");
  check("LIKE_EMAIL", "a.b+c@d-e.org", "a@b @b.org");
  CHECK(holds(R"("SHAPE": "XxXxxxx'x")", "McDonalds's"));
  CHECK(holds(R"("SHAPE": "dddd-dd")", "123456-78"));
  CHECK(holds(R"("LENGTH": {">": 3, "<=": 4})", "Éire"));
}

TEST_CASE("what precedes and follows is tested, and is no part of the match") {
  const std::string year = R"({"IS_DIGIT": true})";
  CHECK(matches_of(pattern_line(year, R"(, "preceded_by": {"LOWER": "in"})"), "1 in 2 3") ==
        "2-3 X");
  CHECK(matches_of(pattern_line(year, R"(, "not_followed_by": [{"TEXT": "a"}, {"TEXT": "b"}])"),
                   "1 a b 2 a 3") == "3-4 X, 5-6 X");
  CHECK(matches_of(pattern_line(year, R"(, "followed_by": [[{"TEXT": "a"}], [{}, {"TEXT": "b"}]])"),
                   "1 a 2 c b 3") == "0-1 X, 2-3 X");
}

TEST_CASE("SPACY asks for a space after the token") {
  Sentence sentence = sentence_of("a a b");
  sentence.offsets = {{0, 1}, {2, 3}, {3, 4}};
  CHECK(matches_of({{"p", pattern_line(R"({"TEXT": "a", "SPACY": false})")}}, sentence) == "1-2 X");
}

TEST_CASE("a phrase is found however the text was cut") {
  CHECK(matches_of("Sa\u0303o Paulo\tLOC", "São Paulo") == "0-2 LOC");
  const std::string table = "Coca-Cola Co.\tORG\nMcDonald's\tORG";
  CHECK(matches_of(table, "Coca - Cola Co. and Coca-Cola Co. and McDonald ’s") ==
        "0-4 ORG, 5-7 ORG, 8-10 ORG");
}

TEST_CASE("a pattern that would take too long is stopped by name") {
  Sentence sentence;
  for (int count = 0; count < 6000; ++count) sentence.words().push_back("a");
  const std::string endless =
      "\n" + pattern_line(R"({"OP": "*"}, {"OP": "*"}, {"OP": "*"}, {"TEXT": "b"})");
  CHECK(error_from([&] {
          matches_of({{"p", endless}}, sentence);
        }).starts_with("the pattern at p:2 takes too many steps"));
  CHECK(error_from([] {
          matches_of(pattern_line(R"({"TEXT": {"REGEX": "(a+)+$"}})"), std::string(60, 'a') + "!");
        }).starts_with("in the pattern at p:1, the regular expression \"(a+)+$\" takes too many"));
}
