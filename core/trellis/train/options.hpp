#pragma once

#include <trellis/base/options.hpp>
#include <trellis/encoders/table.hpp>
#include <trellis/model/model.hpp>
#include <trellis/train/objectives/table.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace trellis {

/// How to train. What is left unset takes the default that suits the rest; docs/training.md has
/// them.
struct TrainOptions {
  ModelKind model = ModelKind::crf;
  std::string encoder = "features";
  EncoderTable encoders;  ///< Each encoder's own options.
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

  std::shared_ptr<const Model> init;

  std::optional<Tokenizer> tokenizer;  ///< By default, the one that fits the corpus.
  SentenceRule sentences = SentenceRule::automatic;
  std::uint64_t seed = 1;
  std::optional<int> threads;  ///< The result does not depend on it.

  void declare(OptionSet& options);
  /// Sets an option by its name on the command line, without the dashes. A flag takes "true" or
  /// "false", and an option that names a file takes the file's contents.
  void set(std::string_view name, std::string_view value);
};

}  // namespace trellis
