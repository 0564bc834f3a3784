#pragma once

#include <trellis/corpus/writer.hpp>
#include <trellis/encoders/transitions/transition_encoder.hpp>
#include <trellis/lattice/local_normalizer.hpp>
#include <trellis/lattice/marginals.hpp>
#include <trellis/model/model_patterns.hpp>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace trellis {

/// Holds a token to a label.
struct Pin {
  int token = 0;
  int label = 0;
};

struct ScoreOptions {
  bool constraints = true;  ///< Whether to forbid what the model's scheme forbids.
  std::vector<Pin> pins;
  /// A token whose own pin is lifted, to find its rival. The pin still overrules a pattern.
  int unpinned_token = -1;
};

struct TagOptions {
  DecoderOptions decoder;
  ScoreOptions scoring;
  bool confidence = false;
};

/// A labelled sentence. Filling one again reuses its memory.
struct Tagging {
  Path labels;
  std::vector<Span> spans;
  /// The path's lattice score. It is minus infinity where an unsmoothed HMM holds the sentence
  /// impossible; the labels are then those with the fewest impossible steps.
  double score = 0;
  /// The marginal of each label and of each whole span. Empty unless asked for, and where the
  /// model's scores are not probabilities. NaN for what a pattern matched.
  std::vector<float> token_confidences;
  std::vector<float> span_confidences;
  /// For each span, 1 if it is a pattern's match. Empty if the sentence has no match.
  std::vector<std::uint8_t> span_is_match;

  /// For a Writer.
  Labelling labelling() const {
    return {.labels = labels,
            .spans = spans,
            .token_confidences = token_confidences,
            .span_confidences = span_confidences,
            .score = score,
            .span_is_match = span_is_match};
  }
};

/// A model with the scratch memory for using it: make one for each thread. Once warm, it allocates
/// nothing. Call tag(), or score() and then any of the calls that read its lattice.
class Tagger {
 public:
  explicit Tagger(std::shared_ptr<const Model> model);

  const Model& model() const { return *model_; }
  const std::shared_ptr<const Model>& shared_model() const { return model_; }

  void tag(const Sentence& sentence, const TagOptions& options, Tagging& result);
  Tagging tag(const Sentence& sentence, const TagOptions& options = {});

  /// Builds the sentence's lattice. Throws, naming them, if no legal path satisfies the pins. The
  /// lattice has the labels that the model learnt, and of its patterns' only as many as it needs.
  const Lattice& score(const Sentence& sentence, const ScoreOptions& options = {});
  const Lattice& lattice() const { return lattice_; }
  /// score() in two halves, for trying temperatures: the encoders' own scores, and all the rest.
  const Lattice& encode(const Sentence& sentence);
  void take_scores(const Lattice& scores, float temperature);

  void decode(const DecoderOptions& decoder, bool confidence, Tagging& result);
  /// The `count` best, best first.
  std::vector<Tagging> best(int count, bool confidence);
  /// Fills in all but the labels of `result`, for a path from anywhere.
  void complete(bool confidence, Tagging& result);
  const Marginals& marginals();
  /// The matches in the lattice. Null if the model has no patterns.
  const ModelPatterns::Workspace* matches() const { return patterns_.get(); }

  /// One for each encoder, made when first asked for.
  std::span<const std::unique_ptr<Encoder::Explainer>> explainers() {
    while (explainers_.size() < model_->encoders.size()) {
      explainers_.push_back(model_->encoders[explainers_.size()]->make_explainer());
    }
    return explainers_;
  }

  /// log P(words), summed over all labellings by the forward algorithm. Only an HMM has one. This
  /// replaces the lattice by one without constraints.
  double log_likelihood(const Sentence& sentence);

  /// Whether it is faster if it knows which sentences are coming: see read_ahead.hpp.
  bool gains_by_batches() const;

 private:
  friend class Expected;
  friend class ReadAhead;

  void expect(std::span<const Sentence> sentences);
  void build(const Sentence& sentence, const ScoreOptions& options, bool soften);
  void finish_lattice(float temperature, bool has_constraints, bool soften);
  void hold_tokens(const Sentence& sentence, const ScoreOptions& options);
  bool has_path();
  void add_confidences(Tagging& result);

  std::shared_ptr<const Model> model_;
  std::vector<std::unique_ptr<Encoder::Workspace>> workspaces_;
  std::vector<std::unique_ptr<Encoder::Explainer>> explainers_;
  std::unique_ptr<ModelPatterns::Workspace> patterns_;
  std::optional<TransitionTable> mask_;
  bool may_be_impossible_ = false;
  std::vector<std::pair<DecoderOptions, std::unique_ptr<Decoder>>> decoders_;
  LocalNormalizer normalizer_;
  Lattice lattice_;
  bool is_impossible_ = false;
  Marginals marginals_;
  bool has_marginals_ = false;
};

}  // namespace trellis
