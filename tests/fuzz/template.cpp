// Parses any bytes as a template, and runs it on a sentence. They are tried as a word list and as
// clusters too.
#include <utf8.h>
#include <trellis/features/extractor.hpp>

#include "fuzzing.hpp"

namespace trellis::fuzzing {
namespace {

void run_template(std::string_view text) {
  const FeatureSet features(Template::parse(std::string(text), "template"),
                            {WordList::parse("cities", "New York\nOslo\n", "list", Tokenizer::ud)},
                            Clusters::parse("0110\tsaw\t3\n", "clusters"));
  const Sentence sentence = rich_sentence();
  Extractor extractor(features, {.cache_capacity = 16, .names_features = true});
  extractor.load(sentence);
  FeatureKeys keys;
  for (const FeatureSet::Lines* lines : {&features.nodes, &features.edges}) {
    extractor.extract(*lines, keys);
    require(keys.ends.size() == sentence.size(), "every token has its features");
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      if (keys.ids_of(token).empty()) continue;
      std::string name;
      extractor.append_name(*lines, static_cast<int>(token), keys.ids_of(token).size() - 1, name);
      require(utf8::is_valid(name), "a feature's name is UTF-8");
    }
  }
}

}  // namespace

void fuzz_template(std::string_view bytes) {
  attempt([bytes] { run_template(bytes); });
  attempt([bytes] { WordList::parse("list", bytes, "list", Tokenizer::whitespace); });
  attempt([bytes] { Clusters::parse(bytes, "clusters"); });
}

}  // namespace trellis::fuzzing
