#pragma once

#include <trellis/model/model.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace trellis {

/// What a model has learnt, in brief.
struct Inspection {
  struct Feature {
    std::string name;
    double weight = 0;
  };

  std::string template_text;  ///< Empty if it has no template.
  std::size_t feature_count = 0;
  bool is_quantized = false;
  /// Empty if it has no transitions; otherwise a row for each previous label, then those of
  /// `start` and of `stop`.
  std::vector<std::vector<double>> transitions;
  /// For each label, the features with the greatest weights; for an HMM, its likeliest words. Empty
  /// for a compressed model, which has no names.
  std::vector<std::vector<Feature>> top_features;
};

Inspection inspect(const Model& model, std::size_t top_count);

}  // namespace trellis
