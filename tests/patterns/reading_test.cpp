#include <doctest/doctest.h>
#include <trellis/patterns/pattern_set.hpp>

#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

std::string phrases_in(const std::string& text) {
  std::string listed;
  read_patterns({"f", text}, [&](const Pattern& pattern) {
    listed += fmt::format("{}={};", pattern.phrase, pattern.type);
  });
  return listed;
}

std::string pattern_fault(const std::string& text) {
  return error_from([&] { const PatternSet set({{"f", text}}, Tokenizer::ud); });
}

}  // namespace

TEST_CASE("a dictionary reads the same however it was saved") {
  for (const std::string text : {
           "Acme, Inc.\tORG\nOslo\tLOC\n",
           "\xef\xbb\xbf\"Acme, Inc.\",ORG\r\n\r\n,\r\nOslo, LOC ,\r\n",
           "Acme, Inc.;ORG\rOslo;LOC",
           "sep=|\n# Names\nAcme, Inc.|ORG\nOslo|LOC",
           "\tAcme, Inc.\tORG\n\tOslo\tLOC",
           "Our names\n\nID;Label;Text\n1;ORG;Acme, Inc.\n2;LOC;Oslo\n",
           "Company\tType\nAcme, Inc.\tORG\nOslo\tLOC\n",
           R"({"label": "ORG", "pattern": "Acme, Inc.", "id": 1}
              {"pattern": "Oslo", "label": "LOC"})",
           R"([{"label": "ORG", "pattern": "Acme, Inc."}, {"label": "LOC", "pattern": "Oslo"}])",
       }) {
    CAPTURE(text);
    CHECK(phrases_in(text) == "Acme, Inc.=ORG;Oslo=LOC;");
  }
}

TEST_CASE("a wrong pattern is refused with its line and its cause") {
  const auto second = [](const std::string& tokens) {
    return "{\"label\": \"A\", \"pattern\": \"a\"}\n{\"label\": \"A\", \"pattern\": " + tokens +
           "}";
  };
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {second(R"([{"LEMMA": "be"}])"), "f:2: Trellis has no token attribute \"LEMMA\""},
           {second(R"([{"TEXT": {"FUZZY": "a"}}])"), "f:2: TEXT has no test \"FUZZY\""},
           {second(R"([{"IS_DIGIT": "yes"}])"), "f:2: IS_DIGIT takes true or false"},
           {second(R"([{"OP": "{3,2}"}])"), "f:2: OP takes"},
           {second(R"([{"OP": "{99999999999}"}])"), "f:2: a pattern may spell out at most 200"},
           {second(R"([{"TEXT": {"REGEX": "("}}])"), "f:2: \"(\" is not a regular expression"},
           {second("[]"), "f:2: a list of token patterns is empty"},
           {second(R"(" ")"), "f:2: the phrase is empty"},
           {second("[{]"), "f:2: this is not valid JSON"},
           {second("\"a\"") + "\nAcme,ORG", "f:3: a pattern such as"},
           {R"({"text": "a"})", "f:1: a pattern needs a label and a pattern"},
           {"Acme,ORG\nOslo\n", "f:2: \"Oslo\" needs a phrase and a type"},
           {"Oslo,LOC\nAcme, Inc.,ORG\n", "f:2: \"Acme, Inc.,ORG\" has 3 cells"},
           {"ORG,Acme\nORG,Initech\n", "f:1: the first column looks like the types"},
           {"a,A\ncaf\xe9,B", "f:2: this is not UTF-8"},
           {"\n", "f: there are no patterns here"},
       }) {
    CHECK(pattern_fault(text).substr(0, message.size()) == message);
  }
}
