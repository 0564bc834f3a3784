#pragma once

#include <trellis/base/options.hpp>
#include <trellis/model/model_patterns.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace trellis {

/// The patterns that a user names, for a model to gain.
struct PatternChoice {
  std::vector<PatternSource> sources;

  void declare(OptionSet& options);
  /// The model with these patterns; the very same model if there are none.
  std::shared_ptr<const Model> add_to(const std::shared_ptr<const Model>& model,
                                      std::optional<Tokenizer> tokenizer = std::nullopt) const;
  /// For training, which knows nothing of patterns: takes them off the model that it starts from,
  /// if any, and keeps them for its heir. Throws now if one of the user's is wrong.
  void inherit(std::shared_ptr<const Model>& start, bool keeps_labels);
};

}  // namespace trellis
