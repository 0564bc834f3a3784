#pragma once

#include <trellis/api/card_changes.hpp>
#include <trellis/api/pattern_choice.hpp>
#include <trellis/corpus/corpus.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace trellis {

/// Makes a model small enough for the web, and brings its card up to date.
struct Compression {
  struct Result {
    std::shared_ptr<Model> model;
    std::optional<double> score_before;  ///< On the held-out data, if there is any.
    std::optional<double> score_after;
  };

  std::optional<float> prune;
  std::optional<std::uint64_t> max_bytes;
  bool vocabulary = true;
  PatternChoice patterns;
  CardChanges card;

  void declare(OptionSet& options);
  /// `dev` may have no sentences.
  Result run(const std::shared_ptr<const Model>& model, const Corpus& dev = {}) const;
};

}  // namespace trellis
