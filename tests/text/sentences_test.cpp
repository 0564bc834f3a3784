#include <trellis/base/format.hpp>

#include <doctest/doctest.h>
#include <support/segments.hpp>

using namespace trellis;
using testing::segmented;

TEST_CASE("abbreviations and numbers do not end a sentence") {
  for (const Tokenizer tokenizer : {Tokenizer::ud, Tokenizer::penn}) {
    CHECK(segmented("Dr. Lee didn't pay $3.50 in the U.S. on Jan. 5.", {tokenizer}) ==
          "Dr. Lee did n't pay $ 3.50 in the U.S. on Jan. 5 .");
  }
  CHECK(segmented("J. A. Smith of Acme Inc. Europe wrote No. 5.") ==
        "J. A. Smith of Acme Inc. Europe wrote No. 5 .");
  CHECK(segmented("1. Mix it. 2. Bake it.") == "1 . Mix it . | 2 . Bake it .");
}

TEST_CASE("an abbreviation ends a sentence before a word that opens one") {
  CHECK(segmented("She left the U.S. He stayed.") == "She left the U.S. | He stayed .");
  CHECK(segmented("We sold Acme Inc. The end, etc.") == "We sold Acme Inc . | The end , etc .");
  CHECK(segmented("I met Jan. Bo said no. fine.") == "I met Jan . | Bo said no . | fine .");
}

TEST_CASE("closing quotes, brackets, notes and smileys stay with their sentence") {
  CHECK(segmented("He said \"Go.\" \"Why?\" she asked. (Odd!) Yes.") ==
        "He said \" Go . \" | \" Why ? \" she asked . | ( Odd ! ) | Yes .");
  CHECK(segmented("“Why?” Ana asked. “Go!” Bo left.") ==
        "“ Why ? ” Ana asked . | “ Go ! ” | Bo left .");
  CHECK(segmented("It is old.[1][23] It is big. :) Come!") ==
        "It is old . [ 1 ] [ 23 ] | It is big . :) | Come !");
  CHECK(segmented("Well... maybe not... We left.Then what?") ==
        "Well ... maybe not ... | We left . | Then what ?");
}

TEST_CASE("other scripts have their own stops") {
  CHECK(segmented("他说：“好。”我走了！") == "他 说 ： “ 好 。 ” | 我 走 了 ！");
  CHECK(segmented("राम आया। वह गया॥") == "राम आया । | वह गया ॥");
  CHECK(segmented("من أنت؟ أنا سامي.") == "من أنت ؟ | أنا سامي .");
  CHECK(segmented("Hola. ¿Qué tal? Это я.") == "Hola . | ¿ Qué tal ? | Это я .");
}

TEST_CASE("every tokenizer finds the same sentences") {
  const std::string_view text = "Dr. Li ran. Go!";
  CHECK(segmented(text, {Tokenizer::fine}) == "Dr . Li ran . | Go !");
  CHECK(segmented(text, {Tokenizer::whitespace}) == "Dr. Li ran. | Go!");
  CHECK(segmented(text, {Tokenizer::characters}) == "D r . L i r a n . | G o !");
  CHECK(segmented("He said \" go . \" We ran.Fast", {Tokenizer::whitespace}) ==
        "He said \" go . \" | We ran.Fast");
}

TEST_CASE("a hard-wrapped sentence goes on, with any line end") {
  for (const std::string_view end : {"\n", "\r\n", "\r", " \n  "}) {
    CHECK(segmented(fmt::format("Ana moved from Lima to New{}York last year. She met Dr.{}Lee and "
                                "the{}Queen there,{}twice.{}",
                                end, end, end, end, end)) ==
          "Ana moved from Lima to New York last year . | She met Dr. Lee and the Queen there , "
          "twice .");
  }
  CHECK(segmented("The quick brown fox\njumps over the dog.") ==
        "The quick brown fox jumps over the dog .");
}

TEST_CASE("headings, lists, letters and chats end sentences with their lines") {
  CHECK(segmented("Annual Report\nSales rose in Oslo.") == "Annual Report | Sales rose in Oslo .");
  CHECK(segmented("A year of growth in Norway\nThe firm grew.") ==
        "A year of growth in Norway | The firm grew .");
  CHECK(segmented("We need\n- flour\n- two eggs\n2) salt.") ==
        "We need | - flour | - two eggs | 2 ) salt .");
  CHECK(segmented("Dear Ana,\nGood news.\nBest wishes,\nBo") ==
        "Dear Ana , | Good news . | Best wishes , | Bo");
  CHECK(segmented("hey there\nim in oslo\nsee you") == "hey there | i m in oslo | see you");
  CHECK(segmented("Ana: are you in Oslo now\nBo: yes.") ==
        "Ana : are you in Oslo now | Bo : yes .");
  CHECK(segmented("Obama visits Berlin today\nApple buys a firm in London") ==
        "Obama visits Berlin today | Apple buys a firm in London");
  CHECK(segmented("He went to the\r\n\r\nshop.") == "He went to the | shop .");
}

TEST_CASE("by lines, each line with a token is one sentence") {
  CHECK(segmented("A b. C d\r\n\n \nand e\n", {.sentences = SentenceRule::lines}) ==
        "A b . C d | and e");
}

TEST_CASE("blank text has no sentences") {
  CHECK(segmented("").empty());
  CHECK(segmented(std::string_view(" \r\n\t\0\ufeff", 8)).empty());
}
