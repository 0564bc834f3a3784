#pragma once

#include <trellis/base/options.hpp>
#include <trellis/corpus/corpus.hpp>
#include <trellis/encoders/going_on.hpp>
#include <trellis/encoders/plan.hpp>
#include <trellis/encoders/trainable.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

class Base;
struct FeatureSet;
class WordStates;

/// What an encoder may need to know of the objective that it is trained under.
struct ObjectiveTraits {
  std::string_view name;
  Normalization normalization = Normalization::global;
  bool is_chain = true;   ///< Whether it sees neighbouring labels.
  bool is_smooth = true;  ///< Whether its loss is a fixed, smooth function, as L-BFGS needs.
  float margin = 0;       ///< The one that is part of its definition.

  bool is_generative() const { return normalization == Normalization::joint; }
  bool is_hinge() const { return normalization == Normalization::none; }
  bool is_perceptron() const { return is_hinge() && margin == 0; }
};

/// What the user has asked of a training run, as far as it concerns more than one encoder.
struct TrainingRequest {
  ObjectiveTraits objective;
  std::string_view encoder;  ///< The name of the main encoder.
  std::optional<OptimizerKind> optimizer;
  bool has_l2 = false;
  int min_count = 1;
  const NamedText* clusters = nullptr;
  bool main_reads_clusters = false;
  std::uint64_t seed = 1;
  std::optional<float> rate;
  bool has_labels = true;  ///< Whether the corpus does.

  const TrainedEncoders* init = nullptr;  ///< The model to go on from.
  bool keeps_labels = false;              ///< Whether its labels go on too.
  /// Whether it is only corrected: its network stands still, and sparse features learn the change.
  bool is_correction = false;
  /// Whether the run is resumed from a checkpoint that has a row for each of its features.
  bool has_old_rows = false;

  std::shared_ptr<WordStates> frozen_base;  ///< The base, if it stands still.
  bool tunes_base = false;                  ///< Whether `init` is the base instead.
  bool gives_states = false;                ///< Whether the model is to be a base itself.
  int threads = 0;                          ///< As the user gave them, or 0.
};

/// What a training run learns from. It must outlive the encoders.
struct TrainingData {
  const Corpus* corpus = nullptr;
  const LabelSet* labels = nullptr;
  Tokenizer tokenizer = Tokenizer::ud;
  bool stops_early = false;  ///< Whether held-out data will say when to stop.
  LabelMap from_init;
  std::shared_ptr<const FeatureSet> features;  ///< The sparse ones, if the model has any.
};

struct HiddenStates {
  LabelSet labels;
  bool are_named = true;
};

/// A kind of encoder, as training sees it: its options, their checks and defaults, and how it
/// starts. A model has one main encoder, which --encoder names, and any others beside it.
class EncoderSetup {
 public:
  using LoadModel = std::function<TrainedEncoders(const Option::Value& file)>;

  virtual ~EncoderSetup() = default;

  /// How to read one from a model file. It has no name if no file holds this kind.
  virtual EncoderLoader loader() const { return {}; }
  /// The model's encoder of this kind as a base; null if it has none, or that cannot be one.
  virtual std::unique_ptr<const Base> base_in(const TrainedEncoders& model) const;

  /// The values of --encoder that make it the main one.
  virtual std::vector<std::string_view> names() const { return {}; }
  virtual bool is_main(const TrainingRequest& request) const;

  /// The name that it has in a finished model, if it could be the main encoder there.
  virtual std::string_view name_in(const TrainedEncoders& /*model*/) const { return {}; }
  virtual bool reads_clusters() const { return false; }

  virtual void declare(OptionSet& /*options*/, const LoadModel& /*load*/) {}
  /// Throws if its options make no sense for the request.
  virtual void check(const TrainingRequest& /*request*/) const {}
  /// If it learns from the words alone: the states that take the place of the corpus's labels.
  virtual std::optional<HiddenStates> hidden_states(const TrainingRequest& /*request*/) const {
    return std::nullopt;
  }
  /// The hyperparameters that suit it as the main encoder.
  virtual Plan defaults(const TrainingRequest& /*request*/, const TrainingData& /*data*/) const {
    return {};
  }
  /// Changes the main encoder's defaults, to suit this one beside it.
  virtual void adjust(const TrainingRequest& /*request*/, const TrainingData& /*data*/,
                      Plan& /*plan*/) const {}
  /// The command-line options that give the same encoder, each after a space.
  virtual std::string describe(const TrainingRequest& /*request*/) const { return ""; }

  /// Adds to `data` what other encoders need to know of it, before any of them starts.
  virtual void prepare(const TrainingRequest& /*request*/, TrainingData& /*data*/) const {}
  /// The encoder, ready to learn; or null, if the model is to go without.
  virtual std::unique_ptr<Trainable> start(const TrainingRequest& request, const TrainingData& data,
                                           const Plan& plan) const = 0;
  /// Replaces whatever stood in for it during training by what a model file can hold.
  virtual void finish(Encoders& /*encoders*/) const {}
};

/// `scale` over the cube root of the corpus's tokens: a small corpus needs more epochs to take as
/// many steps.
int epochs_for(std::size_t tokens, double scale, int most);
/// False if its tokens have only attributes.
bool has_words(const Corpus& corpus);

inline void refuse_if(bool is_senseless, std::string_view message) {
  if (is_senseless) throw Error(std::string(message));
}

}  // namespace trellis
