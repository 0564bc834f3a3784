// Reads any bytes as patterns, and tags two sentences with them: a fixed one, and their own words.
#include <utf8.h>
#include <trellis/model/model_file.hpp>
#include <trellis/model/tagger.hpp>

#include <algorithm>

#include "fuzzing.hpp"

namespace trellis::fuzzing {
namespace {

Sentence words_among(std::string_view text) {
  constexpr std::size_t most_words = 60;
  Segmentation segmentation;
  segment(text, {}, segmentation);
  Sentence sentence;
  for (const Range& token : segmentation.tokens) {
    if (sentence.size() == most_words) break;
    sentence.words().push_back(text.substr(token.begin, token.size()));
    sentence.offsets.push_back(token);
  }
  return sentence;
}

void run_patterns(std::string_view bytes) {
  const auto model =
      std::make_shared<Model>(with_patterns(blank_model(), {{"patterns", std::string(bytes)}}));
  require(utf8::is_valid(bytes), "only UTF-8 is taken");
  Tagger tagger(model);
  Tagger reloaded(load_model(save_model(*model), "model"));
  for (const Sentence& sentence : {rich_sentence(), words_among(bytes)}) {
    const Tagging tagging = tagger.tag(sentence);
    std::vector<Span> spelt;
    model->labels.find_spans(tagging.labels, SpanMode::strict, spelt);
    require(spelt == tagging.spans, "the labels spell the matches");
    require(std::ranges::count(tagging.span_is_match, 1) == std::ssize(spelt), "all are matches");
    require(reloaded.tag(sentence).labels == tagging.labels, "a model file keeps its patterns");
  }
}

}  // namespace

void fuzz_patterns(std::string_view bytes) {
  attempt([bytes] { run_patterns(bytes); });
}

}  // namespace trellis::fuzzing
