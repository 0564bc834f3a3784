#pragma once

#include <trellis/eval/model_evaluation.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace trellis {

struct NamedModel {
  std::string name;
  std::shared_ptr<const Model> model;
  /// If it has a feature function: gives a copy of the corpus the attributes that it needs.
  std::function<void(std::span<Sentence>)> add_features;
};

struct ComparisonOptions {
  std::vector<DecoderOptions> decoders{{"greedy"}, {"beam"}, {"viterbi"}};
  bool constraints = true;
  std::vector<std::string> rules;  ///< Every decoder must be able to honour them.
  SpanMode mode = SpanMode::lenient;
  std::size_t listed_differences = 0;
};

/// One model under one decoder.
struct Contender {
  std::string model;
  DecoderOptions decoder;
  Scores scores;
  std::size_t search_errors = 0;  ///< Sentences whose path the model scores below Viterbi's.
  std::size_t model_errors = 0;   ///< Sentences on which Viterbi's path is not gold.
  IllegalCounts illegal;
  double tokens_per_second = 0;  ///< Features, scoring and decoding, on one thread.
  std::optional<RuleReport> rules;
};

/// A sentence on which the contenders disagree.
struct Difference {
  Excerpt excerpt;  ///< Its text is the whole sentence.
  std::vector<std::string> words;
  std::vector<std::string> gold;
  std::vector<std::vector<std::string>> labels;  ///< For each contender, in gold's scheme.
  std::vector<std::size_t> tokens;               ///< Those in dispute.
};

struct Comparison {
  Scheme scheme = Scheme::none;
  SpanMode mode = SpanMode::lenient;
  std::vector<Contender> contenders;    ///< By model, then by decoder; never empty.
  std::size_t differing_sentences = 0;  ///< All of them, of which `differences` are the first.
  std::vector<Difference> differences;
};

/// "greedy", "beam 4".
std::string decoder_title(const DecoderOptions& decoder);

/// Runs each model under each decoder over `gold`.
Comparison compare_models(std::span<const NamedModel> models, const Corpus& gold,
                          const ComparisonOptions& options = {});

}  // namespace trellis
