#include <doctest/doctest.h>
#include <support/segments.hpp>

using namespace trellis;

namespace {

std::string tokens_of(std::string_view text, Tokenizer tokenizer = Tokenizer::ud) {
  return testing::segmented(text, {tokenizer, SentenceRule::lines});
}

Range last_token_in(OffsetUnit unit, std::string_view text) {
  Segmentation cut;
  segment(text, {}, cut);
  const Range last = cut.tokens.back();
  return {length_in(unit, text.substr(0, last.begin)), length_in(unit, text.substr(0, last.end))};
}

}  // namespace

TEST_CASE("offsets point into the text as given, in any unit") {
  Segmentation cut;
  segment("Ann met Ann", {}, cut);
  CHECK(cut.tokens == std::vector<Range>{{0, 3}, {4, 7}, {8, 11}});
  CHECK(last_token_in(OffsetUnit::utf16, "Hi 😀 Zoë") == Range{6, 9});
  CHECK(last_token_in(OffsetUnit::code_points, "Hi 😀 Zoë") == Range{5, 8});
  CHECK(last_token_in(OffsetUnit::bytes, "Hi 😀 Zoë") == Range{8, 12});
  CHECK(last_token_in(OffsetUnit::code_points, "\ufeffHi\u00a0Zoe\u0308") == Range{4, 8});
}

TEST_CASE("clitics are words of their own, with either apostrophe") {
  CHECK(tokens_of("I don't, can't, won’t; she'll've Ana's") ==
        "I do n't , ca n't , wo n’t ; she 'll 've Ana 's");
  CHECK(tokens_of("cannot gonna dont im DON'T") == "can not gon na do nt i m DO N'T");
  CHECK(tokens_of("O'Brien's dogs' 'toy' in the '90s") == "O'Brien 's dogs ' ' toy ' in the '90s");
  CHECK(tokens_of("the U.S.'s aim, 's' and 5'11") == "the U.S. 's aim , ' s ' and 5 ' 11");
  CHECK(tokens_of("l'Europe qu’il D'Arcy") == "l' Europe qu’ il D'Arcy");
}

TEST_CASE("ud parts most hyphenated words, and penn none") {
  const std::string_view text = "a well-known e-mail--U.S.-led, 1990-95 and/or";
  CHECK(tokens_of(text) == "a well - known e-mail -- U.S. - led , 1990 - 95 and / or");
  CHECK(tokens_of(text, Tokenizer::penn) == "a well-known e-mail -- U.S.-led , 1990-95 and/or");
  CHECK(tokens_of("-LRB- ``Hi'' -RRB-", Tokenizer::penn) == "-LRB- `` Hi '' -RRB-");
}

TEST_CASE("numbers, dates and codes stay whole") {
  CHECK(tokens_of("$3.50, 1,000% .5 12:30 1/2/2024 2024-02-29 555-0100") ==
        "$ 3.50 , 1,000 % .5 12:30 1/2/2024 2024-02-29 555-0100");
  CHECK(tokens_of("9pm 9p.m. $5bn 200g 3rd v1.2") == "9 pm 9 p.m. $ 5 bn 200g 3rd v1.2");
  CHECK(tokens_of("AT&T, C++, C#, US$5, w/o, Ph.D. snake_case") ==
        "AT&T , C++ , C# , US$ 5 , w/o , Ph.D. snake_case");
}

TEST_CASE("addresses stay whole, without the punctuation around them") {
  CHECK(tokens_of("(see https://example.org/a_(b)?c=1#d).") ==
        "( see https://example.org/a_(b)?c=1#d ) .");
  CHECK(tokens_of("www.example.org, example.com/x and notes.txt.") ==
        "www.example.org , example.com/x and notes.txt .");
  CHECK(tokens_of("<a.b+c@mail.example.org>. @ana_b #oslo #1") ==
        "< a.b+c@mail.example.org > . @ana_b #oslo # 1");
}

TEST_CASE("a smiley is one token, however many code points it takes") {
  CHECK(tokens_of("ok:) :-( <3 ^_^ Note:Do") == "ok :) :-( <3 ^_^ Note : Do");
  CHECK(tokens_of("hi👍🏽👨‍👩‍👧🇳🇴🇸🇪❤️") ==
        "hi 👍🏽 👨‍👩‍👧 🇳🇴 🇸🇪 ❤️");
}

TEST_CASE("other scripts keep their words and marks") {
  CHECK(tokens_of("زار سامي Oslo، أمس؟") == "زار سامي Oslo ، أمس ؟");
  CHECK(tokens_of("किताब पढ़ी।") == "किताब पढ़ी ।");
  CHECK(tokens_of("А. С. Пушкин, 서울에서") == "А. С. Пушкин , 서울에서");
  CHECK(tokens_of("我在Oslo住了12年。コーヒーを") == "我 在 Oslo 住 了 12 年 。 コーヒー を");
  CHECK(tokens_of("co\u00adop می\u200cروم") == "co\u00adop می\u200cروم");
}

TEST_CASE("fine parts letters, numbers and symbols") {
  CHECK(tokens_of("200g flour, 1.5l 1/2tsp 2-3 (é)", Tokenizer::fine) ==
        "200 g flour , 1.5 l 1/2 tsp 2 - 3 ( é )");
  CHECK(tokens_of("1/2/2024 a@b.c don't", Tokenizer::fine) == "1 / 2 / 2024 a @ b . c don ' t");
}

TEST_CASE("characters keep their marks, and whitespace cuts only at spaces") {
  CHECK(tokens_of("北京 Zoe\u0308 कि12👨‍👩‍👧", Tokenizer::characters) ==
        "北 京 Z o e\u0308 कि 1 2 👨‍👩‍👧");
  CHECK(tokens_of(" don't,\t(stop)\u00a0北京 ", Tokenizer::whitespace) == "don't, (stop) 北京");
}
