#pragma once

#include <trellis/lattice/beam.hpp>
#include <trellis/model/tagger.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "values.hpp"

// Writes what tagging gives. web/api/types/tagging.ts has the same shapes.
namespace trellis::wasm {

/// Gathers tagged sentences into the arrays of a `Packed`.
class Packer {
 public:
  /// `model` must outlive the packer. `tokens` is how many to make room for.
  Packer(const Model& model, const TagOptions& options, std::size_t tokens);

  void add(const Sentence& sentence, const Tagging& tagging);
  /// All of a `Packed` but the names, which the wrapper has already.
  val finish() const { return arrays(true); }
  /// The same without copying. The arrays are good only until the module is next called.
  val lend() &&;

 private:
  val arrays(bool copies) const;
  void add_confidences(const Tagging& tagging);
  void add_illegal(const Tagging& tagging);

  const LabelSet& label_set_;
  bool has_confidences_;
  bool may_be_illegal_;
  bool has_patterns_;
  std::vector<std::uint32_t> token_starts_;
  std::vector<std::uint32_t> token_ends_;
  std::vector<std::uint16_t> labels_;
  std::vector<float> token_confidences_;
  std::vector<std::uint8_t> illegal_;
  std::vector<std::uint32_t> span_first_tokens_;
  std::vector<std::uint32_t> span_end_tokens_;
  std::vector<std::uint16_t> span_types_;
  std::vector<float> span_confidences_;
  std::vector<std::uint8_t> span_is_match_;
  std::vector<std::uint32_t> sentence_ends_;
  std::vector<std::uint32_t> sentence_span_ends_;
  std::vector<double> scores_;
};

val label_names_of(const LabelSet& labels);

/// A `ModelInfo`.
val info_of(const Model& model);

/// A `Disagreement`, for two searches that have just decoded the lattice.
val disagreement_of(const Lattice& lattice, const Beam& greedy, const Beam& beam, const Path& best);

}  // namespace trellis::wasm
