#pragma once

#include <trellis/base/options.hpp>
#include <trellis/features/presets.hpp>
#include <trellis/model/model.hpp>
#include <trellis/neural/layers/recurrent_layer.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trellis {

enum class ModelKind : std::uint8_t { crf, hmm, local, memm, perceptron, ssvm, search };
inline constexpr Names<ModelKind, 7> model_kind_names{
    "model", {"crf", "hmm", "local", "memm", "perceptron", "ssvm", "search"}};

enum class OptimizerKind : std::uint8_t { adagrad, lbfgs, adam, sgd };
inline constexpr Names<OptimizerKind, 4> optimizer_names{"optimizer",
                                                         {"adagrad", "lbfgs", "adam", "sgd"}};

/// How the rate moves. `linear` rises from 0 over the first tenth of the steps, and falls back to
/// 0.
enum class Schedule : std::uint8_t { constant, linear };
inline constexpr Names<Schedule, 2> schedule_names{"schedule", {"constant", "linear"}};

enum class EncoderKind : std::uint8_t { features, lstm, gru, rnn, bert };
inline constexpr Names<EncoderKind, 5> encoder_kind_names{
    "encoder", {"features", "lstm", "gru", "rnn", "bert"}};

/// How to train. What is left unset takes the default that suits the rest; docs/training.md has
/// them.
struct TrainOptions {
  struct WordListSource {
    std::string name;  ///< As the template has it.
    NamedText file;
  };

  /// For the encoders lstm, gru and rnn; docs/neural.md has the defaults.
  struct Recurrent {
    std::optional<Direction> direction;
    std::optional<int> layers;
    std::optional<int> hidden_size;
    std::optional<int> word_size;
    std::optional<int> character_size;
    std::optional<int> shape_size;
    std::optional<int> piece_size;
    std::optional<float> word_dropout;
    std::optional<NamedText> vectors;
    std::shared_ptr<const Model> pieces;  ///< A BERT, whose word pieces the network starts from.
  };

  ModelKind model = ModelKind::crf;
  EncoderKind encoder = EncoderKind::features;
  std::optional<Preset> preset;
  std::optional<NamedText> feature_template;  ///< In place of a preset.
  std::vector<WordListSource> word_lists;
  std::optional<NamedText> clusters;
  int min_count = 1;
  Recurrent recurrent;

  std::optional<OptimizerKind> optimizer;
  std::optional<int> epochs;
  std::optional<int> patience;
  std::optional<int> batch;
  std::optional<float> rate;
  std::optional<Schedule> schedule;
  std::optional<float> l1;
  std::optional<float> l2;
  std::optional<float> margin;
  std::optional<float> dropout;
  std::optional<float> clip;
  bool constraints = true;
  bool balanced = false;
  bool partial = false;

  bool smoothing = true;
  bool baum_welch = false;
  std::optional<int> states;
  std::optional<NamedText> tag_dictionary;
  std::shared_ptr<const Model> init;

  std::optional<Tokenizer> tokenizer;  ///< By default, the one that fits the corpus.
  SentenceRule sentences = SentenceRule::automatic;
  std::uint64_t seed = 1;
  int threads = 0;  ///< 0: as many as pay. The result does not depend on it.

  /// Sets an option by its name on the command line, without the dashes. A flag takes "true" or
  /// "false", and `features` a preset's name.
  void set(std::string_view name, std::string_view value);
};

/// An option that TrainOptions::set() takes.
struct TrainOption {
  std::string_view name;
  std::string_view argument;  ///< Such as "N"; empty for a flag.
  std::string_view help;
  void (*set)(TrainOptions& options, std::string_view value);
};
std::span<const TrainOption> train_options();

}  // namespace trellis
