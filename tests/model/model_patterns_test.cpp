#include <doctest/doctest.h>
#include <trellis/model/document_tagger.hpp>
#include <trellis/model/explanation.hpp>
#include <trellis/model/model_file.hpp>

#include <cmath>
#include <support/lattices.hpp>
#include <support/training.hpp>

using namespace trellis;
using namespace trellis::testing;

namespace {

const std::string travel_patterns = "5 May\tDATE\nrode\tLOC\nSura Dor\tO\n";

std::shared_ptr<const Model> patterned(const Model& model, const std::string& patterns) {
  return std::make_shared<Model>(with_patterns(model, {{"dir/p.tsv", patterns}}));
}

std::string spans_in(const Model& model, const Tagging& tagging) {
  std::string text;
  for (std::size_t index = 0; index < tagging.spans.size(); ++index) {
    const Span& span = tagging.spans[index];
    const bool is_match = !tagging.span_is_match.empty() && tagging.span_is_match[index] != 0;
    text += fmt::format("{}-{} {}{}", span.begin, span.end, model.labels.type_name(span.type),
                        is_match ? "* " : " ");
  }
  return text;
}

}  // namespace

TEST_CASE("every path scores what it would with O in place of the new labels") {
  const Sentence sentence = sentence_of("Bara 5 May Dor");
  for (const TrainOptions& options :
       {options_of("model=crf"), options_of("model=memm"), options_of("model=hmm"),
        with_template("U0:%x[0,0]\nB\nB1:%x[0,0]\n")}) {
    const auto plain = trained(travel_corpus(30), options);
    Tagger tagger(patterned(*plain, travel_patterns));
    const std::vector<ListedPath> paths = list_paths(tagger.score(sentence));
    const int outside = plain->labels.find("O");
    Tagger plain_tagger(plain);
    const Lattice& lattice = plain_tagger.score(sentence, {.pins = {{1, outside}, {2, outside}}});
    CHECK(paths.size() == list_paths(lattice).size());
    for (const ListedPath& path : paths) {
      CHECK(spelled(tagger.model(), {path.labels[1], path.labels[2]}) == "B-DATE I-DATE");
      CHECK(path.score ==
            doctest::Approx(lattice.score(Path{path.labels[0], outside, outside, path.labels[3]})));
    }
  }
}

TEST_CASE("every decoder and each of the n best honour a match, which nothing lengthens") {
  const auto model = patterned(*trained(travel_corpus(30)), travel_patterns);
  const Sentence sentence = sentence_of("Dr Bara rode Vel 5 May to Sura Dor .");
  Tagger tagger(model);
  for (const bool constraints : {true, false}) {
    std::vector<Tagging> taggings;
    for (const char* decoder : {"viterbi", "greedy", "beam", "posterior", "dual", "bp"}) {
      taggings.push_back(tagger.tag(sentence, {{decoder}, {.constraints = constraints}}));
    }
    for (const Tagging& tagging : tagger.best(200, false)) taggings.push_back(tagging);
    for (const Tagging& tagging : taggings) {
      CHECK(spans_in(*model, tagging).find("2-3 LOC* ") != std::string::npos);
      CHECK(model->labels.name(tagging.labels[3]) != "I-LOC");
      CHECK(spelled(*model, Path(&tagging.labels[4], &tagging.labels[6])) == "B-DATE I-DATE");
      CHECK(spelled(*model, Path(&tagging.labels[7], &tagging.labels[9])) == "O O");
    }
  }
}

TEST_CASE("matches are spelt in the model's scheme, even where they touch") {
  for (const auto& [scheme, corpus, labels] :
       std::vector<std::tuple<Scheme, std::string, std::string>>{
           {Scheme::io, "a/O b/I-X", "I-X I-X I-X I-X O I-Y"},
           {Scheme::iob1, "a/O b/I-X", "I-X I-X I-X B-X O I-Y"},
           {Scheme::iob2, "a/O b/B-X", "B-X I-X I-X B-X O B-Y"},
           {Scheme::iobes, "a/O b/B-X c/E-X", "B-X I-X E-X S-X O S-Y"},
           {Scheme::bilou, "a/O b/U-X", "B-X I-X L-X U-X O U-Y"}}) {
    const auto plain = trained(corpus_from(corpus, {.format = Format::slash, .scheme = scheme}));
    const auto model = patterned(*plain, "p q r\tX\ns\tX\nt\tY");
    const Tagging tagging = Tagger(model).tag(sentence_of("p q r s a t"));
    CHECK(spelled(*model, tagging.labels) == labels);
    CHECK(spans_in(*model, tagging) == "0-3 X* 3-4 X* 5-6 Y* ");
  }
}

TEST_CASE("in a model without spans the other words keep their labels") {
  const auto plain = trained(slash_corpus("the/D can/N\nwe/P can/V\nthe/D dog/N\nwe/P run/V"));
  const auto model = patterned(*plain, "we\tUS\nthe\tART\ndog\tV");
  CHECK(labels_for(model, "we can") == "US V");
  CHECK(labels_for(model, "the can") == "ART N");
  CHECK(spans_in(*model, Tagger(model).tag(sentence_of("the dog"))) == "0-1 ART* 1-2 V* ");
}

TEST_CASE("a match has no confidence, and its explanation is its pattern") {
  const auto model = patterned(*trained(travel_corpus(30)), travel_patterns);
  const Sentence sentence = sentence_of("Dr Bara 5 May Kono");
  Tagger tagger(model);
  const Tagging tagging = tagger.tag(sentence, {.confidence = true});
  CHECK(tagging.token_confidences[1] > 0.5);
  CHECK(std::isnan(tagging.token_confidences[2]));
  CHECK(std::isnan(tagging.span_confidences[1]));
  const Explanation matched = explain(tagger, sentence, 3);
  CHECK(matched.pattern == "dir/p.tsv:1");
  CHECK(matched.rival.empty());
  for (const int token : {1, 4}) {
    const Explanation why = explain(tagger, sentence, token);
    double gap = 0;
    for (const Explanation::Reason& reason : why.reasons) gap += reason.gap();
    CHECK(why.pattern.empty());
    CHECK(gap == doctest::Approx(why.score - why.rival_score).epsilon(1e-4));
  }
}

TEST_CASE("a pin overrules a match that it contradicts, and may use a pattern's label") {
  const auto model = patterned(*trained(travel_corpus(30)), travel_patterns);
  const auto pinned = [&](int token, const char* label) {
    return labels_for(model, "went 5 May .",
                      {.scoring = {.pins = {{token, model->labels.find(label)}}}});
  };
  CHECK(pinned(2, "I-DATE") == "O B-DATE I-DATE O");
  CHECK(pinned(2, "B-PER").find("DATE") == std::string::npos);
  CHECK(pinned(0, "B-DATE") == "B-DATE B-DATE I-DATE O");
  CHECK(error_from([&] { pinned(0, "I-DATE"); }).starts_with("no legal label sequence"));
}

TEST_CASE("rules work around matches, and count them") {
  const auto model = patterned(*trained(travel_corpus(30)), travel_patterns);
  Tagger tagger(model);
  const auto under = [&](const std::string& rule, const std::string& words) {
    const std::array document{sentence_of(words)};
    DocumentTagger documents(tagger, {.decoder = {"dual"}}, {&rule, 1});
    return spans_in(*model, documents.tag(document, "").taggings[0]);
  };
  CHECK(under("at-most:1:LOC", "rode to Kono") == "0-1 LOC* ");
  CHECK(under("at-most:0:PER", "Dr Bara went").find("PER") == std::string::npos);
  CHECK(error_from([&] { under("at-most:0:DATE", "5 May"); }).find("at-most:0:DATE") !=
        std::string::npos);
}

TEST_CASE("a file with patterns has a later version, and needs the full catalog") {
  const auto plain = trained(travel_corpus(10));
  const std::string bytes = save_model(*patterned(*plain, travel_patterns));
  CHECK(bytes.find(R"(\"version\":2)") != std::string::npos);
  CHECK(bytes.find("dir/") == std::string::npos);
  CHECK_THROWS_AS(load_model(bytes, "m", small_catalog()), NotInCatalog);
  const auto loaded = load_model(bytes, "m");
  CHECK(labels_for(loaded, "5 May") == "B-DATE I-DATE");
  CHECK(save_model(*loaded) == bytes);
  CHECK(save_model(without_patterns(*loaded)) == save_model(*plain));
  CHECK(save_model(*plain).find(R"(\"version\":1)") != std::string::npos);
}
