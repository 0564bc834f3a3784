#pragma once

#include <trellis/base/format.hpp>
#include <trellis/base/random.hpp>
#include <trellis/model/tagger.hpp>
#include <trellis/train/trainer.hpp>

#include <support/labelled.hpp>
#include <support/reading.hpp>

// Tiny corpora and models.
namespace trellis::testing {

// One sentence for each line of word/TAG text.
inline Corpus slash_corpus(const std::string& text) {
  return corpus_from(text, {.format = Format::slash});
}

inline Sentence sentence_of(const std::string& words) {
  return {.columns = {split_at_spaces(words)}};
}

// Options as on the command line, but with "=": "model=hmm epochs=3".
inline TrainOptions options_of(const std::string& settings) {
  TrainOptions options;
  const StringList words = split_at_spaces(settings);
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::size_t equals = words[index].find('=');
    options.set(words[index].substr(0, equals),
                equals == std::string::npos ? "true" : words[index].substr(equals + 1));
  }
  return options;
}

inline TrainOptions with_template(const std::string& text, const std::string& settings = "") {
  TrainOptions options = options_of(settings);
  options.encoders.get<SparseSetup>().feature_template = {"t.txt", text};
  return options;
}

inline std::shared_ptr<const Model> trained(Corpus corpus, const TrainOptions& options = {}) {
  return std::make_shared<Model>(train(std::move(corpus), options));
}

inline std::string spelled(const Model& model, const Path& path) {
  std::string text;
  for (const int label : path)
    text += fmt::format("{}{}", text.empty() ? "" : " ", model.labels.name(label));
  return text;
}

inline std::string labels_for(const std::shared_ptr<const Model>& model, const std::string& words,
                              const TagOptions& options = {}) {
  return spelled(*model, Tagger(model).tag(sentence_of(words), options).labels);
}

// Seeded sentences in which a title or a preposition tells what the name after it is.
inline Corpus travel_corpus(int sentences, std::uint64_t seed = 1) {
  Random random(seed);
  const auto pick = [&](std::initializer_list<const char*> words) {
    return std::string(words.begin()[random.below(words.size())]);
  };
  const auto name = [&](const char* type) {
    const std::string ending = pick({"ra", "no", "mi", "te"});
    std::string text = fmt::format("{}{}/B-{} ", pick({"Ba", "Ko", "Li", "Su"}), ending, type);
    return random.below(3) == 0 ? fmt::format("{}{}/I-{} ", text, pick({"Vel", "Dor"}), type)
                                : text;
  };
  std::string text;
  for (int index = 0; index < sentences; ++index) {
    // One draw to a statement: compilers differ in the order in which they evaluate arguments.
    const std::string person = name("PER");
    text += pick({"Dr/O ", "Ms/O "}) + person;
    text += pick({"went/O ", "flew/O ", "rode/O "});
    const std::string place = name("LOC");
    text += pick({"to/O ", "from/O "}) + place + "./O\n";
  }
  return slash_corpus(text);
}

template <typename Work>
std::string error_from(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace trellis::testing
