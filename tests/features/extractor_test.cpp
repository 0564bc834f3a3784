#include <doctest/doctest.h>
#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/encoders/sparse/feature_corpus.hpp>
#include <trellis/features/node_scorer.hpp>
#include <trellis/features/presets.hpp>

#include <cstring>
#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

FeatureKeys keys_from(const FeatureSet& features, const Sentence& sentence) {
  Extractor extractor(features, {});
  FeatureKeys keys;
  extractor.load(sentence);
  extractor.extract(features.nodes, keys);
  return keys;
}

// Each token's features by name, as in "a b=0.5 | c".
std::string feature_names(const FeatureSet& features, const Sentence& sentence) {
  Extractor extractor(features, {.names_features = true});
  const FeatureKeys keys = keys_from(features, sentence);
  extractor.load(sentence);
  std::string text;
  for (int token = 0; token < static_cast<int>(sentence.size()); ++token) {
    if (token > 0) text += " |";
    for (std::uint32_t index = keys.begin(token); index < keys.ends[token]; ++index) {
      if (!text.empty()) text += ' ';
      extractor.append_name(features.nodes, token, index - keys.begin(token), text);
      if (keys.value(index) != 1) {
        text += fmt::format("={}/10", static_cast<int>(10 * keys.value(index)));
      }
    }
  }
  return text;
}

std::string feature_names(const std::string& text, const Sentence& sentence) {
  return feature_names(FeatureSet(Template::parse(text, "t")), sentence);
}

}  // namespace

TEST_CASE("a CRF++ template reads cells, and names those outside the sentence") {
  const Sentence sentence{.columns = {{"He", "ran"}, {"PRP", "VBD"}}};
  CHECK(feature_names("# comment\nU1:%x[-2,0]\r\n\r\nU2:%x[0,1]/%x[1,0]\nB", sentence) ==
        "U1:_B-2 U2:PRP/ran | U1:_B-1 U2:VBD/_B+1");
}

TEST_CASE("lines with the same literal text share a key where their cells coincide") {
  const FeatureSet features(
      Template::parse("U:%x[0,0]\nU:%x[1,0]\nUx:%x[0,0]\nU:%x[0,0]%x[1,0]\nU:%x[1,0]%x[0,0]", "t"));
  const FeatureKeys keys = keys_from(features, sentence_of("a b"));
  CHECK(keys.ids_of(0)[1] == keys.ids_of(1)[0]);
  CHECK(keys.ids_of(0)[0] != keys.ids_of(0)[2]);
  CHECK(keys.ids_of(0)[3] != keys.ids_of(0)[4]);
}

TEST_CASE("keys are pinned, since model files hold them") {
  CHECK(hash_bytes("") == 0x2d06800538d394c2);
  CHECK(hash_combine(1, 2) == 0x53845412288d3081);
  const FeatureSet features(Template::parse("Ubias\nU:%x[-1,0]/%x[0,0|lower|suffix2]", "t"));
  CHECK(keys_from(features, sentence_of("Zoë")).ids ==
        std::vector<std::uint64_t>{0x37594d463302e21f, 0x6679dfa1236d6c4b});
}

TEST_CASE("transforms chain from left to right, by code points") {
  CHECK(feature_names("U%x[0,0|lower|suffix2] U%x[0,0|prefix2|shape] U%x[0,0|capital] 100%",
                      sentence_of("ÉCOLÉ x")) == "Ulé UX Uyes 100% | Ux Ux Uno 100%");
}

TEST_CASE("a word's spellings give the same features, and quotes keep their direction") {
  const FeatureSet features(Template::parse(preset_text(Preset::standard), "t"));
  const auto keys = [&](const std::string& words) {
    return keys_from(features, sentence_of(words)).ids;
  };
  CHECK(keys("Zoe\xcc\x88 n’t -LRB-") == keys("Zoë n't ("));
  CHECK(keys("\" a \"") == keys("`` a ''"));
  CHECK(keys("“ a ”") == keys("`` a ''"));
  CHECK(keys("a \"") == keys("a ''"));
  CHECK(keys("`` a") != keys("'' a"));
}

TEST_CASE("numbers and attributes are real-valued features, and zeros are left out") {
  Sentence sentence{.columns = {{"a", "b"}, {"0.5", "0"}, {"+2", "-1e-1"}}};
  CHECK(feature_names("U:%value[0,1-2]\nUnext:%value[1,2]", sentence) ==
        "U:column1=5/10 U:column2=20/10 Unext:column2=-1/10 | U:column2=-1/10");
  sentence.attributes.add("red", 1);
  sentence.attributes.add("off", 0);
  sentence.attributes.add("size", 0.5F);
  sentence.attributes.end_token();
  sentence.attributes.end_token();
  CHECK(feature_names("U:%attributes[0]\nU-1:%attributes[-1]/%x[0,0]", sentence) ==
        "U:red U:size=5/10 | U-1:red/b U-1:size/b=5/10");
  check_says(error_from([&] { feature_names("U%value[0,0]", sentence); }),
             {"must be a number", "\"a\""});
}

TEST_CASE("word lists match the longest phrase in any case, and clusters give prefixes") {
  const FeatureSet features(
      Template::parse("U%list[0,places]/%x[0,0|cluster|prefix2]", "t"),
      {WordList::parse("places", "\xEF\xBB\xBFNew York City\r\n\r\nnew york\nYork\n", "p",
                       Tokenizer::ud)},
      Clusters::parse("0110\tNEW\t7\n10 york\n", "c"));
  CHECK(feature_names(features, sentence_of("NEW york state New")) ==
        "UB/01 | UI/10 | UO/? | UO/?");
  check_says(error_from([] { Clusters::parse("01 a\nword 0110\n", "c"); }), {"c:2:", "cluster"});
}

TEST_CASE("transforms count characters, and run regular expressions") {
  const Sentence sentence{.columns = {{"Idea", "cafe\u0301", "A-4]"}}};
  const auto made_by = [&](const std::string& transforms) {
    return feature_names("U%x[0,0|" + transforms + "]", sentence);
  };
  CHECK(made_by("length") == "U4 | U4 | U4");
  CHECK(made_by(R"x(count("aeiou"))x") == "U2 | U1 | U0");
  CHECK(made_by("lower | count(\"aeioue\u0301\") ") == "U3 | U2 | U1");
  CHECK(made_by(R"x(count("]|,%"))x") == "U0 | U0 | U1");
  CHECK(made_by(R"x(matches("^[a-z]|\d\]$"))x") == "Uno | Uyes | Uyes");
  CHECK(made_by(R"x(find("[a-z]+")|suffix2|length)x") == "U2 | U2 | U0");
  CHECK(made_by(R"x(find("-(\d)"))x") == "U | U | U4");
  CHECK(feature_names(R"x(U%x[0,0|count("a")]/%x[1,0|count("a")]/%x[0,0|count("f")])x", sentence) ==
        "U1/1/0 | U1/0/1 | U0/_B+1/0");
}

TEST_CASE("an expression that takes too long on a token gives it a question mark") {
  const Sentence sentence{.columns = {{std::string(60, 'a') + "!b", "aab"}}};
  CHECK(feature_names(R"x(U%x[0,0|matches("^(a+)+b")])x", sentence) == "U? | Uyes");
}

TEST_CASE("a bad template is refused with its line") {
  const auto message = [](const std::string& line) {
    return error_from([&] { FeatureSet(Template::parse("U0:%x[0,0]\n\n" + line, "t.txt")); });
  };
  check_says(message("X01:%x[0,0]"), {"t.txt:3:", "no known kind"});
  check_says(message("U:%x[0]"), {"t.txt:3:", "column"});
  check_says(message("U:%x[0,0"), {"t.txt:3:", "never closed"});
  check_says(message("U:%x(0,0)"), {"t.txt:3:", "%x[-1,0]"});
  check_says(message("U:%X[0,0]"), {"t.txt:3:", "unknown macro"});
  check_says(message("U:%x[99,0]"), {"t.txt:3:", "row"});
  check_says(message("U:%x[0,0|upper]"), {"t.txt:3:", "suffix"});
  check_says(message("U:%x[0,0|size]"), {"t.txt:3:", "length"});
  check_says(message("U:%x[0,0|length3]"), {"t.txt:3:", "no use"});
  check_says(message("U:%x[0,0|count(aeiou)]"), {"t.txt:3:", "double quotes"});
  check_says(message("U:%x[0,0|matches(\"[a-z]+]"), {"t.txt:3:", "double quotes"});
  check_says(message(R"x(U:%x[0,0|matches("[a-")])x"), {"t.txt:3:", "not a regular expression"});
  check_says(message("U:%list[0,cities]"), {"t.txt:3:", "--word-list"});
  check_says(message("U:%x[0,0|cluster]"), {"t.txt:3:", "--clusters"});
  check_says(message("U:%value[0,1-9000]"), {"t.txt:3:", "at most"});
  check_says(message("U:\xff"), {"t.txt:3:", "UTF-8"});
}

TEST_CASE("cached sums score as adding every feature does, also once the cache has been full") {
  // With this many labels, the cache holds fewer words than the corpus has.
  constexpr int labels = 1000;
  Random random(1);
  Corpus corpus;
  for (int index = 0; index < 300; ++index) {
    Sentence& sentence = corpus.sentences.emplace_back(Sentence{.columns = {{}, {}}});
    for (std::size_t token = random.below(60); token > 0; --token) {
      sentence.columns[0].push_back(fmt::format("w{}", random.below(100'000)));
      sentence.columns[1].push_back(fmt::format("P{}", random.below(3)));
    }
  }
  const FeatureSet features(
      Template::parse("Ubias\nUa%x[-2,0|suffix1]\nUb%x[-1,0|suffix2]\nUc%x[0,0|suffix1]/"
                      "%x[0,0|prefix2]\nUd%x[1,0|suffix1]\n"
                      "Ue%x[2,0|shape]\nUf%x[1,1]\nUg%x[0,0|suffix1]/%x[0,1]",
                      "t"));
  FeatureCorpus plain = FeatureCorpus::extract(corpus, features, features.nodes, 1);
  plain.table.weights = Block("w", {plain.table.index.size(), labels});
  for (std::size_t row = 0; row < plain.table.index.size(); ++row) {
    for (const int label : {0, labels - 1}) {
      plain.table.weights.row(row)[label] = static_cast<float>(random.below(200)) - 100;
    }
  }

  plain.table.weights.row(0)[1] = 127;  // So that a step of the quantised table is worth 1.
  const FeatureTable quantized{plain.table.index, plain.table.weights.quantized(false)};
  REQUIRE(sums_in_integers(features, quantized));
  CHECK_FALSE(sums_in_integers(features, plain.table));

  const auto times_full = [&](auto scorer) {
    Lattice fast;
    Lattice slow;
    int times = 0;
    for (std::size_t index = 0; index < corpus.sentences.size(); ++index) {
      const int tokens = static_cast<int>(corpus.sentences[index].size());
      fast.reset(tokens, labels);
      slow.reset(tokens, labels);
      scorer.score(corpus.sentences[index], fast);
      plain.table.add_to_nodes(plain.sentences[index], slow);
      CHECK(std::memcmp(fast.node(0), slow.node(0), tokens * fast.stride() * sizeof(float)) == 0);
      times += static_cast<int>(scorer.extractor().was_cleared(0));
    }
    return times;
  };
  CHECK(times_full(NodeScorer<float>(features, plain.table)) > 0);
  CHECK(times_full(NodeScorer<std::int16_t>(features, quantized)) > 0);
}

TEST_CASE("a sentence that is refused just as the cache fills leaves no old sums behind") {
  constexpr int labels = 2000;
  const FeatureSet features(Template::parse("Ua%x[0,0|suffix1]\nUb%value[0,1]", "t"));
  const auto sentence_of = [](int word, const char* value) {
    return Sentence{.columns = {{std::to_string(word)}, {value}}};
  };
  Corpus corpus;
  for (int digit = 0; digit < 10; ++digit) corpus.sentences.push_back(sentence_of(digit, "0"));
  FeatureTable table = FeatureCorpus::extract(corpus, features, features.nodes, 1).table;
  table.weights = Block("w", {10, labels});
  for (int digit = 0; digit < 10; ++digit) table.weights.row(digit)[0] = static_cast<float>(digit);

  NodeScorer<float> scorer(features, table);
  Lattice lattice;
  const auto score = [&](int word, const char* value) {
    lattice.reset(1, labels);
    scorer.score(sentence_of(word, value), lattice);
    return lattice.node(0)[0];
  };
  for (int word = 0; !scorer.extractor().was_cleared(0); ++word) {
    score(word, "0");
    error_from([&] { score(word, "no number"); });
  }
  CHECK(score(7, "0") == 7);
  CHECK(score(12, "0") == 2);
}
