#pragma once

#include <trellis/base/options.hpp>
#include <trellis/encoders/table.hpp>
#include <trellis/model/model.hpp>
#include <trellis/train/objectives/table.hpp>
#include <trellis/train/pretrained.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace trellis {

struct SoftLabels;

/// How much of the model given to --init may change.
enum class Tuning : std::uint8_t { correction, all };
inline constexpr Names<Tuning, 2> tuning_names{"kind of tuning", {"correction", "all"}};

/// How to train. What is left unset takes the default that suits the rest; docs/training.md has
/// them.
struct TrainOptions {
  std::optional<ModelKind> model;  ///< By default that of `init`, or else a CRF.
  std::string encoder;             ///< By default that of `init`, or else "features".
  EncoderTable encoders;           ///< Each encoder's own options.
  std::optional<NamedText> clusters;
  int min_count = 1;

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

  bool calibration = true;

  std::optional<Pretrained> base;                 ///< It stands still, unless `tuning` is all.
  std::shared_ptr<const SoftLabels> soft_labels;  ///< For the corpus's first sentences.
  bool gives_states = false;                      ///< See BaseStudent.

  std::shared_ptr<const Model> init;
  bool new_labels = false;
  std::optional<Tuning> tuning;
  bool resumes_old_rows = false;  ///< See upgrade_for_checkpoint().

  std::optional<Tokenizer> tokenizer;  ///< By default, the one that fits the corpus.
  std::optional<SentenceRule> sentences;
  std::uint64_t seed = 1;
  std::optional<int> threads;  ///< The result does not depend on it.

  /// A file or a model that an option was given.
  struct Input {
    std::string option;      ///< As a card gives it: "--clusters paths.txt".
    std::uint64_t hash = 0;  ///< Of its contents.
  };
  std::vector<Input> inputs;
  std::vector<Card> credited;  ///< Of the models that an encoder takes a part from.

  /// Whether it says what the model is made of. If not, defaults may add to the plain one.
  bool names_its_model() const;
  bool can_take_base() const;

  void declare(OptionSet& all);
  /// Sets an option by its name on the command line, without the dashes. A flag takes "true" or
  /// "false", and an option that names a file takes the file's contents.
  void set(std::string_view name, std::string_view value);
};

}  // namespace trellis
