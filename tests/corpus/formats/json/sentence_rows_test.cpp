#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("a row may hold a sentence and its labels") {
  const std::vector<std::string> tables{
      "text,labels\nMira left Tartu,B-PER O B-LOC\nOle sleeps,B-PER O\n",
      "Sentences\n\nid;tags;sentence\n1;B-PER O B-LOC;Mira left Tartu\n;;\n2;B-PER O;Ole sleeps\n",
      "Mira left Tartu \tB-PER O B-LOC \nOle sleeps\tB-PER O\n",
      "sentence,word_labels\nMira left Tartu,\"B-PER,O,B-LOC\"\nOle sleeps,\"B-PER, O\"\n",
      (",tokens,ner_tags\n0,\"['Mira', 'left', 'Tartu']\",\"['B-PER', 'O', 'B-LOC']\"\n"
       "1,['Ole' 'sleeps'],\"['B-PER'\n 'O']\"\n"),
      ("text,spans\nMira left Tartu,\"[(0, 4, 'PER'), (10, 15, 'LOC')]\"\nOle sleeps,\"[[0, 3, "
       "\"\"PER\"\"]]\"\n")};
  for (const std::string& text : tables) {
    CAPTURE(text);
    CHECK(outline(text) == "Mira/B-PER left/O Tartu/B-LOC | Ole/B-PER sleeps/O");
  }
  CHECK(outline("text,pos\nAna ran,NNP VBD\nGo home,VB NN\n") == "Ana/NNP ran/VBD | Go/VB home/NN");
}

TEST_CASE("Label Studio's CSV follows the rules of its JSON") {
  const std::string text =
      "annotation_id,annotator,id,label,text\n"
      "1,1,1,\"[{\"\"start\"\":5,\"\"end\"\":8,\"\"text\"\":\"\"Ana\"\",\"\"labels\"\":["
      "\"\"PER\"\"]}]\",\"Hi,\r\nAna\"\n"
      "2,2,1,,\"Hi,\r\nAna\"\n"
      ",,2,,Bo left\n"
      "3,1,3,,It rains\n";
  CHECK(outline(text, {.sentences = SentenceRule::lines}) == "Hi/O ,/O | Ana/B-PER | It/O rains/O");
  check_says(notices_of(text), {"no one has annotated", "several annotations"});
}

TEST_CASE("a row whose labels do not fit its words is an error with its line") {
  check_says(outline("text,labels\nAna ran,B-PER O\nBo ran far,B-PER O\n"),
             {"f:3:", "3 tokens but 2"});
  const std::string numbered = "tokens,tags\n\"['Ana', 'ran']\",\"[1, 0]\"\n";
  check_says(outline(numbered), {"--label-names"});
  CHECK(outline(numbered, {.label_names = {"O", "B-PER"}}) == "Ana/B-PER ran/O");
}
