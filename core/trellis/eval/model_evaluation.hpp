#pragma once

#include <trellis/eval/evaluation.hpp>
#include <trellis/model/tagger.hpp>

#include <memory>
#include <vector>

namespace trellis {

/// A model's labels for a corpus.
struct Predictions {
  LabelledPaths labelled;
  std::vector<double> scores;  ///< Each path's lattice score.
  std::optional<RuleReport> rules;
};

/// `rules` are as Rule::parse() reads them, and need a decoder that can honour them.
Predictions predict(const std::shared_ptr<const Model>& model, const Corpus& corpus,
                    const TagOptions& options = {}, std::span<const std::string> rules = {});

/// Tags `gold` and scores the result. The model says which words are unknown, and if its states
/// have no names, they are scored many-to-one.
Evaluation evaluate_model(const std::shared_ptr<const Model>& model, const Corpus& gold,
                          const TagOptions& tagging = {}, EvaluationOptions options = {},
                          std::span<const std::string> rules = {});

/// Its span F1, or if there are no spans its accuracy.
double headline_score(const std::shared_ptr<const Model>& model, const Corpus& gold,
                      const TagOptions& tagging = {});

// For a model's card.
inline constexpr std::string_view held_out_score_key = "held-out score";
/// A file's name without its folders: a model travels, and the folders of its maker should not.
std::string own_name(const std::string& path);
/// "dev.conll: 200 sentences, 4,321 tokens".
std::string describe_data(const Corpus& corpus);
/// "91.20 F1 on dev.conll: ...".
std::string describe_score(const Model& model, double score, const Corpus& gold);

}  // namespace trellis
