#pragma once

#include <trellis/base/names.hpp>
#include <trellis/corpus/sentence.hpp>
#include <trellis/labels/labels.hpp>
#include <trellis/lattice/lattice.hpp>
#include <trellis/storage/archive.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

class WordPiece;

/// What a model's scores mean.
enum class Normalization : std::uint8_t {
  global,  ///< log P(labels | words), up to one constant for the sentence.
  local,   ///< log P(labels | words), as a sum of one softmax for each step.
  joint,   ///< log P(labels, words): an HMM.
  none     ///< Margins, which are not probabilities.
};
inline constexpr Names<Normalization, 4> normalization_names{"normalisation",
                                                             {"global", "local", "joint", "none"}};

/// What a model has learnt, in brief.
struct Inspection {
  struct Feature {
    std::string name;
    double weight = 0;
  };

  std::string template_text;  ///< Empty if it has no template.
  std::size_t feature_count = 0;
  bool is_quantized = false;  ///< Whether its features and its network, if any, are all in int8.
  bool has_floats = false;
  /// Empty if it has no transitions; otherwise a row for each previous label, then those of
  /// `start` and of `stop`.
  std::vector<std::vector<double>> transitions;
  /// For each label, the features with the greatest weights; for an HMM, its likeliest words. Empty
  /// for a compressed model, which has no names.
  std::vector<std::vector<Feature>> top_features;

  void note_weights(const Block& weights) {
    has_floats |= !weights.is_quantized();
    is_quantized = !has_floats;
  }
};

/// One term of a path's score.
struct ScorePart {
  enum class Kind : std::uint8_t {
    start,
    transition,  ///< Into the token.
    stop,
    feature,
    emission,
    token,      ///< All that an encoder gives the token, where it has no parts to show.
    normalizer  ///< A MEMM's.
  };
  Kind kind = Kind::feature;
  int token = 0;
  std::string name;  ///< A feature's text; empty for the other kinds.
  double value = 1;  ///< A feature's value, which `score` includes.
  double score = 0;
};

/// Which weights compression may drop.
struct Pruning {
  /// Those that matter less than this. By default, only as many as the scores can spare.
  std::optional<float> threshold;
  /// Whether to prune even weights that no longer say how much they matter.
  bool is_forced = false;
};

/// Adds scores into a lattice. An encoder never changes, so threads may share one.
class Encoder {
 public:
  /// An encoder with its scratch memory, for one thread. The encoder must outlive it.
  class Workspace {
   public:
    virtual ~Workspace() = default;
    virtual void encode(const Sentence& sentence, Lattice& lattice) = 0;

    /// Whether it is faster if it is told which sentences to expect().
    virtual bool gains_by_batches() const { return false; }
    /// They stay as they are until this is next called.
    virtual void expect(std::span<const Sentence> /*sentences*/) {}
  };

  /// Takes what an encoder adds to a sentence's scores apart, into terms. It is scratch memory too.
  class Explainer {
   public:
    virtual ~Explainer() = default;
    /// `sentence` must outlive the calls below.
    virtual void load(const Sentence& sentence, int labels) = 0;
    /// Appends the score of each term of a step: the same terms, whatever the labels.
    virtual void append_scores(int token, int previous, int label,
                               std::vector<double>& scores) const = 0;
    /// Sets the kind of one of those terms, and any name and value that it has.
    virtual void describe(int token, std::size_t term, ScorePart& part) = 0;
  };

  virtual ~Encoder() = default;

  /// The name under which a Catalog finds its loader.
  virtual std::string_view kind() const = 0;
  virtual std::unique_ptr<Workspace> make_workspace() const = 0;

  /// Whether it may score a part minus infinity, and so leave a sentence no path.
  virtual bool may_forbid() const { return false; }

  /// By default, a token has one term: its whole score.
  virtual std::unique_ptr<Explainer> make_explainer() const;

  /// Fills in its part of `result`, with up to `top_count` features for each label.
  virtual void inspect(std::size_t top_count, Inspection& result) const = 0;

  /// Its word pieces and their embeddings, if it has any that another network could start from.
  virtual std::pair<const WordPiece*, const Block*> piece_embeddings() const { return {}; }

  virtual Settings save(ArchiveWriter& archive) const = 0;

  /// A smaller copy, or null if it has nothing to give up. It prunes, and quantises the rest.
  virtual std::shared_ptr<const Encoder> compressed(const Pruning& pruning) const = 0;
};

using Encoders = std::vector<std::shared_ptr<const Encoder>>;

struct EncoderLoader {
  std::string_view name;  ///< The encoder's kind().
  std::shared_ptr<const Encoder> (*load)(ArchiveReader& archive, const Settings& settings,
                                         int labels);
};

/// What an encoder sees of a finished model.
struct TrainedEncoders {
  LabelSet labels;
  Encoders encoders;

  /// Its encoder of that class, or null. Only an encoder's own folder asks for it.
  template <typename Kind>
  std::shared_ptr<const Kind> find() const {
    for (const auto& encoder : encoders) {
      if (encoder->kind() == Kind::name) return std::static_pointer_cast<const Kind>(encoder);
    }
    return nullptr;
  }
};

}  // namespace trellis
