#include <doctest/doctest.h>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

TEST_CASE("each tool's export gives the same sentence") {
  const std::vector<std::string> exports{
      R"({"id": 0, "tokens": ["Ana", "Lee", "ran"], "pos_tags": [1, 1, 2], "ner_tags": ["B-PER", "I-PER", "O"]})",
      R"([ {"words": ["Ana", "Lee", "ran"],
            "Labels": ["B-PER", "I-PER", "O"]} ])",
      R"({"tokens": [{"text": "Ana", "label": "B-PER"}, {"text": "Lee", "label": "I-PER"}, {"text": "ran", "label": "O"}]})",
      R"({"id": 1, "text": "Ana Lee ran", "label": [[0, 7, "PER"]], "Comments": []})",
      R"({"data": "Ana Lee ran", "label": [[0, 8, "PER"], [0, 7, "PER"]]})",
      R"({"text": "Ana Lee ran", "entities": [{"id": 4, "label": "PER", "start_offset": 0, "end_offset": 7}]})",
      R"({"text": "Ana Lee ran", "tokens": [{"text": "Ana Lee"}, {"text": "ran"}], "answer": "accept",
          "spans": [{"start": 0, "end": 7, "label": "PER"}]} {"text": "No", "answer": "reject"})",
      R"([{"data": {"note": "Ana Lee ran"}, "annotations": [{"was_cancelled": true, "result": []},
           {"result": [{"type": "relation"}, {"value": {"start": 0, "end": 7, "text": "Ana Lee", "labels": ["PER"]}}]}]},
          {"data": {"note": "Not yet"}, "annotations": []}])",
      R"([{"text": "Ana Lee ran", "label": [{"start": 0, "end": 7, "text": "Ana Lee", "labels": ["PER"]}]}])"};
  for (const std::string& text : exports) {
    CAPTURE(text);
    CHECK(outline(text) == "Ana/B-PER Lee/I-PER ran/O");
  }
}

TEST_CASE("integer tags ask for their names") {
  const std::string text = R"({"tokens": ["Ana", "ran"], "ner_tags": [1, 0]})";
  check_says(outline(text), {"f:1:", "--label-names"});
  CHECK(outline(text, {.label_names = {"O", "B-PER"}}) == "Ana/B-PER ran/O");
}

TEST_CASE("a span off a token boundary is reported, and widened only on request") {
  const std::string text =
      "\n"
      R"({"text": "Ana joined Acme.", "label": [[11, 14, "ORG"]]})";
  check_says(outline(text), {"f:2:", "\"Acm\"", "off a token boundary", "--repair-spans"});
  NoticeLog log;
  CHECK(outline(text, {.repairs_spans = true, .notice = log.notice()}) ==
        "Ana/O joined/O Acme/B-ORG ./O");
  check_says(log.text, {"f:2:", "off a token boundary"});
  check_says(outline(R"({"text": "Ana", "label": [[0, 9, "X"]]})"), {"covers no word"});
}

TEST_CASE("overlapping spans are reported, and the longer kept only on request") {
  const std::string text = R"({"text": "Bank of Oslo", "label": [[8, 12, "LOC"], [0, 12, "ORG"]]})";
  check_says(outline(text), {"f:1:", "overlaps", "flat"});
  CHECK(outline(text, {.repairs_spans = true}) == "Bank/B-ORG of/I-ORG Oslo/I-ORG");
}

TEST_CASE("the tokenizer is the one that fits the spans") {
  const Corpus recipe =
      corpus_from(R"({"text": "200g flour", "label": [[0, 3, "QTY"], [3, 4, "UNIT"]]})");
  CHECK(outline(recipe) == "200/B-QTY g/B-UNIT flour/O");
  CHECK(recipe.tokenizer == Tokenizer::fine);
  const Corpus chinese =
      corpus_from(R"({"text": "我在北京", "label": [[2, 4, "LOC"]]})", {.scheme = Scheme::iobes});
  CHECK(outline(chinese) == "我/O 在/O 北/B-LOC 京/E-LOC");
  CHECK(chinese.tokenizer == Tokenizer::characters);
}

TEST_CASE("offsets may count code points or UTF-16 units") {
  CHECK(outline(R"({"text": "😀 Ana ran", "label": [[2, 5, "PER"]]})") == "😀/O Ana/B-PER ran/O");
  CHECK(outline(R"({"text": "😀 Ana ran", "label": [[3, 6, "PER"]]})") == "😀/O Ana/B-PER ran/O");
  const std::string either = R"({"text": "😀北京人", "label": [[2, 4, "LOC"]]})";
  check_says(outline(either), {"f:1:", "--span-offsets"});
  CHECK(outline(either, {.span_unit = OffsetUnit::utf16}) == "😀/O 北/B-LOC 京/I-LOC 人/O");
  CHECK(
      outline(
          R"({"text": "😀北京人", "spans": [{"start": 2, "end": 4, "text": "北京", "label": "LOC"}]})") ==
      "😀/O 北/B-LOC 京/I-LOC 人/O");
}

TEST_CASE("a text is cut into sentences, but never inside a span") {
  CHECK(outline(R"({"text": "See Help! The Movie. It is fun.", "label": [[4, 19, "FILM"]]})") ==
        "See/O Help/B-FILM !/I-FILM The/I-FILM Movie/I-FILM ./O | It/O is/O fun/O ./O");
}

TEST_CASE("records to be tagged need no labels") {
  const ReadOptions tagging{.remembered = Layout{}, .needs_labels = false};
  CHECK(outline(R"({"tokens": ["Ana"]} {"text": "Acme ran", "label": [[0, 2, "X"]]})", tagging) ==
        "Ana | Acme ran");
}

TEST_CASE("broken JSON is an error with its line") {
  const std::string good = R"({"tokens": ["a"], "tags": ["O"]})"
                           "\n";
  check_says(outline(good + R"({"tokens": ["a", "b"], "tags": ["O"]})"),
             {"f:2:", "2 tokens but 1"});
  check_says(outline(good + "{\"tokens\":\n[\"a\",]}"), {"f:3:", "not valid JSON"});
  check_says(outline(good + "{\"tokens\": [\"a\n" + good), {"f:2:", "not valid JSON"});
  check_says(outline(good + R"({"tokens": ["a"]})"), {"f:2:", "--label-column"});
  check_says(outline(good + R"({"x": 1e999})"), {"f:2:", "too large"});
  check_says(outline("[" + good), {"no closing ]"});
  check_says(outline("```json\n" + good), {"f:1:", "should start here"});
  check_says(outline(R"({"rows": []})"), {"f:1:", "\"rows\""});
  check_says(outline(R"({"text": "Ana"})"), {"no spans"});
  check_says(outline("{\"a\":" + std::string(100'000, '[')), {"nests"});
}

TEST_CASE("spaCy's, Stanza's and NLTK's lists give the same sentence") {
  const std::vector<std::string> exports{
      "[\n  [\n    \"Ana Lee ran\",\n    {\"entities\": [[0, 7, \"PER\"]]}\n  ]\n]",
      R"(["Ana Lee ran", {"entities": [[0, 7, "PER"]]}])",
      R"({"classes": ["PER"], "annotations": [["Ana Lee ran\r", {"entities": [[0, 7, "PER"]]}], null]})",
      R"({"text": "Ana Lee ran", "ents": [{"start": 0, "end": 7, "label": "PER"}], "tokens": [{"id": 0, "start": 0, "end": 3}]})",
      R"([{"id": 0, "paragraphs": [{"raw": null, "sentences": [{"tokens": [{"orth": "Ana", "tag": "NNP", "ner": "B-PER"},
          {"orth": "Lee", "tag": "NNP", "ner": "I-PER"}, {"orth": "ran", "tag": "VBD", "ner": "O"}]}]}]}])",
      R"([[{"id": 1, "text": "Ana", "upos": "PROPN", "ner": "B-PER"}, {"id": 2, "text": "Lee", "upos": "PROPN", "ner": "I-PER"},
           {"id": 3, "text": "ran", "upos": "VERB", "ner": "O"}]])",
      R"([[["Ana", "B-PER"], ["Lee", "I-PER"], ["ran", "O"]]])",
      R"({"data": [{"tokens": ["Ana", "Lee", "ran"], "tags": ["B-PER", "I-PER", "O"]}]})"};
  for (const std::string& text : exports) {
    CAPTURE(text);
    CHECK(outline(text) == "Ana/B-PER Lee/I-PER ran/O");
  }
}

TEST_CASE("a padded type, and offsets that are not written as integers, mean the same") {
  CHECK(outline(R"({"text": "Ana met Bo", "label": [[0, 3.0, " PER "], ["8", "10", "PER"]]})") ==
        "Ana/B-PER met/O Bo/B-PER");
  check_says(outline(R"({"text": "Ana", "label": [[0, 2.5, "PER"]]})"), {"whole numbers"});
}
