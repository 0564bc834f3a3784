#pragma once

#include <trellis/api/decoding.hpp>
#include <trellis/api/pattern_choice.hpp>
#include <trellis/api/read_corpus.hpp>
#include <trellis/eval/comparison.hpp>
#include <trellis/eval/prediction_file.hpp>

// What a user can do with gold labels: score a model, score any tool's labels, and compare models.
namespace trellis {

/// How labels are scored, and which errors are listed.
struct Scoring {
  static constexpr int default_errors = 20;

  bool strict = false;
  bool many_to_one = false;
  bool normalize = false;
  std::optional<int> errors;
  std::string gold;
  std::string guess;

  void declare(OptionSet& options);
  bool lists_errors() const { return errors || !gold.empty() || !guess.empty(); }
  ConfusionScale scale() const { return normalize ? ConfusionScale::rows : ConfusionScale::counts; }
};

struct EvalRequest {
  Scoring scoring;
  Decoding decoding;
  PatternChoice patterns;

  void declare(OptionSet& options);
  Evaluation run(const std::shared_ptr<const Model>& given, const ReadCorpus& gold,
                 const ReadOptions& reading) const;
};

struct ScoreRequest {
  Scoring scoring;
  std::string predicted_column;
  std::optional<Scheme> predicted_scheme;

  void declare(OptionSet& options);
  Evaluation run(const ReadCorpus& gold, const ReadCorpus& predicted, ReadOptions reading) const;
  /// For what read_prediction_file() gives.
  Evaluation run(const ScoredCorpora& both, const Notice& notice) const;
};

struct CompareRequest {
  Scoring scoring;
  Decoding decoding;
  std::vector<std::string> decoders;
  std::vector<int> widths;
  int differences = 0;

  void declare(OptionSet& options);
  Comparison run(std::span<const NamedModel> models, const ReadCorpus& gold,
                 const ReadOptions& reading) const;
};

}  // namespace trellis
