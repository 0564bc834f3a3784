#include <doctest/doctest.h>
#include <trellis/corpus/writer.hpp>

#include <nlohmann/json.hpp>

#include "support/reading.hpp"

using namespace trellis;
using namespace trellis::testing;

namespace {

/// The file as `tag` writes it, if each sentence's tokens get `names`, and then the last of them.
std::string tagged_file(std::string_view text, WriteOptions options,
                        const std::vector<std::string>& names, Labelling extras = {},
                        std::optional<Format> format = {}) {
  const Corpus corpus =
      corpus_from(text, {.format = format, .needs_labels = false, .keeps_rows = true});
  LabelSet labels(split_label(names[0]) ? Scheme::iob2 : Scheme::none);
  for (const std::string& name : names) labels.add(name);
  const Writer writer(labels, std::move(options));
  std::string out;
  for (const Sentence& sentence : corpus.sentences) {
    std::vector<int> path(sentence.size());
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      path[token] = labels.find(names[std::min(token, names.size() - 1)]);
    }
    std::vector<Span> spans;
    labels.find_spans(path, SpanMode::lenient, spans);
    Labelling labelling = extras;
    labelling.labels = path;
    labelling.spans = spans;
    writer.write(sentence, labelling, out);
    ++extras.index;
  }
  return out;
}

const std::vector<std::string> person{"B-PER", "I-PER", "O"};
const std::vector<float> halves(4, 0.5F);

}  // namespace

TEST_CASE("columns repeat each row and append the prediction") {
  CHECK(tagged_file("Ana  NNP O\nLee NNP O \n", {}, person) ==
        "Ana  NNP O B-PER\nLee NNP O I-PER\n\n");
  CHECK(tagged_file("-DOCSTART-\tO\n\n# text = a\na\tO\n\n\nb\tO", {}, person) ==
        "-DOCSTART-\tO\tO\n\n# text = a\na\tO\tB-PER\n\n\nb\tO\tB-PER\n\n");
  CHECK(tagged_file("sentence,word,\n1,\",\",\n", {}, {","}) ==
        "sentence,word,predicted\n1,\",\",\",\"\n\n");
  CHECK(tagged_file("Ana/NNP", {}, person) == "Ana\tNNP\tB-PER\n\n");
  CHECK(tagged_file("Ana\n", {}, person, {.token_confidences = halves, .score = -1.5, .rank = 2}) ==
        "# rank = 2\n# score = -1.5\nAna\tB-PER\t0.5000\n\n");
}

TEST_CASE("JSON has offsets into raw text, and into a corpus's words joined by spaces") {
  const Labelling extras{.token_confidences = halves, .span_confidences = halves, .score = 2.25};
  CHECK(
      tagged_file(" Zoë  Lee", {Output::json}, person, extras, Format::text) ==
      R"({"tokens":[{"text":"Zoë","start":1,"end":4,"label":"B-PER","confidence":0.5},)"
      R"({"text":"Lee","start":6,"end":9,"label":"I-PER","confidence":0.5}],)"
      R"("spans":[{"text":"Zoë  Lee","start":1,"end":9,"type":"PER","confidence":0.5}],"score":2.25})"
      "\n");
  const auto line = nlohmann::json::parse(
      tagged_file("😀\"\\\tO\n\x1b\tO\n", {Output::json}, person, {.score = -HUGE_VAL}));
  CHECK(line["spans"][0] ==
        nlohmann::json{{"text", "😀\"\\ \x1b"}, {"start", 0}, {"end", 5}, {"type", "PER"}});
  CHECK(line["score"].is_null());
}

TEST_CASE("pretty output brackets spans, and passes no control character on") {
  CHECK(tagged_file("Ana Lee ran.", {Output::pretty}, person, {}, Format::text) ==
        "[Ana Lee PER] ran.\n");
  CHECK(tagged_file("a\x1b[2J\tX\n", {Output::pretty}, {"NN"}, {.token_confidences = halves}) ==
        "a [2J/NN/0.50\n");
  CHECK(tagged_file("Ana\n", {Output::pretty, true}, person) == "\x1b[36m[Ana PER]\x1b[0m\n");
}

TEST_CASE("CoNLL-U is written back with only the label changed") {
  const std::string text =
      "# sent_id = 1\n"
      "1-2\tim\t_\t_\t_\t_\t_\t_\t_\t_\n"
      "1\tin\tin\tADP\tAPPR\t_\t2\tcase\t_\tMISC\n"
      "2\tdem\tder\tADP\tAPPR\tCase=Dat\t0\troot\t_\tMISC\n"
      "2.1\t_\t_\t_\t_\t_\t_\t_\t_\t_\n\n";
  CHECK(tagged_file(text, {Output::conllu}, {"X"}) == replace_all(text, "ADP", "X"));
  CHECK(tagged_file(text, {Output::conllu}, {"NN"}) == replace_all(text, "APPR", "NN"));
  CHECK(tagged_file(text, {Output::conllu, false, "xpos"}, {"X"}) ==
        replace_all(text, "APPR", "X"));
  CHECK(tagged_file(text, {Output::conllu}, {"B-X"}) == replace_all(text, "MISC", "MISC|NER=B-X"));
  CHECK(tagged_file(replace_all(text, "MISC", "A=1|NER=O|B=2"), {Output::conllu}, {"B-X"}) ==
        replace_all(text, "MISC", "A=1|NER=B-X|B=2"));
}

TEST_CASE("CoNLL-U is made from raw text") {
  CHECK(tagged_file("Go!", {Output::conllu}, {"VERB", "PUNCT"}, {}, Format::text) ==
        "# sent_id = 1\n# text = "
        "Go!\n1\tGo\t_\tVERB\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\t!\t_\tPUNCT\t_\t_\t_\t_\t_\t_\n\n");
}

TEST_CASE("a table holds no formula") {
  CHECK(tagged_file("=1+1\n@ana\n-5\n\n'=A1\n", {Output::table}, {"-LRB-"}) ==
        "sentence,word,label\n1,'=1+1,'-LRB-\n1,'@ana,'-LRB-\n1,-5,'-LRB-\n2,''=A1,'-LRB-\n");
}
