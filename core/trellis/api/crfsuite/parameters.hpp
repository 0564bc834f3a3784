#pragma once

#include <trellis/base/options.hpp>
#include <trellis/train/optimizers/line_search.hpp>

#include <cstdint>
#include <optional>

// This folder trains and applies CRFsuite's model, with CRFsuite's parameters. It is what Python's
// `trellis_tagger.CRF` runs on. The words are CRFsuite's too: an *item* is a token, which has only
// *attributes*, and a *feature* is an attribute or a previous label, paired with a label.
namespace trellis::crfsuite {

enum class Algorithm : std::uint8_t { lbfgs, l2sgd, ap, pa, arow, adagrad };
inline constexpr Names<Algorithm, 6> algorithm_names{
    "algorithm", {"lbfgs", "l2sgd", "ap", "pa", "arow", "adagrad"}};

/// What is left unset takes its algorithm's default; docs/crfsuite.md has them.
struct Parameters {
  Algorithm algorithm = Algorithm::lbfgs;
  std::optional<float> min_freq;
  std::optional<int> all_possible_states;
  std::optional<int> all_possible_transitions;
  std::optional<float> c1;
  std::optional<float> c2;
  std::optional<int> max_iterations;
  std::optional<int> num_memories;
  std::optional<float> epsilon;
  std::optional<int> period;
  std::optional<float> delta;
  std::optional<LineSearch::Kind> linesearch;
  std::optional<int> max_linesearch;
  std::optional<float> calibration_eta;
  std::optional<float> calibration_rate;
  std::optional<int> calibration_samples;
  std::optional<int> calibration_candidates;
  std::optional<int> calibration_max_trials;
  std::optional<int> pa_type;
  std::optional<float> c;
  std::optional<int> error_sensitive;
  std::optional<int> averaging;
  std::optional<float> variance;
  std::optional<float> gamma;

  /// A parameter's store() throws if `algorithm` has no use for it, so set that one first.
  void declare(OptionSet& all);
  /// Throws if one parameter takes away another's effect.
  void check() const;
};

}  // namespace trellis::crfsuite
