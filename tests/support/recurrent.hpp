#pragma once

#include <trellis/train/trainer.hpp>

#include <map>
#include <string>

#include "labelled.hpp"

namespace trellis::testing {

// Sentences of several lengths, with words that recur within one and between them.
inline Corpus corpus_of_names() {
  Corpus corpus = corpus_with(
      {"B-PER O B-PER O B-LOC O", "B-LOC", "O O O B-LOC I-LOC", "B-PER I-PER O", "O O B-PER",
       "B-PER O B-LOC O", "O O", "B-LOC I-LOC O O O O O", "O B-PER O B-PER", "B-PER O O"},
      {"Ana met Zoë in Oslo .", "Lima", "we flew to New York", "Bo Lund ran", "we met Ana",
       "Bo left Lima .", "we ran", "New York is far , we say", "then Ana met Ana", "Zoë ran 42"});
  corpus.tokenizer = Tokenizer::whitespace;
  return corpus;
}

// A network small enough to check weight by weight. `changes` are options by their names.
inline TrainOptions tiny_recurrent(const std::map<std::string, std::string>& changes = {}) {
  TrainOptions options;
  options.set("encoder", "lstm");
  for (const char* size : {"hidden-size", "word-size", "shape-size", "character-size"}) {
    options.set(size, "8");
  }
  options.set("epochs", "3");
  for (const auto& [name, value] : changes) options.set(name, value);
  return options;
}

}  // namespace trellis::testing
