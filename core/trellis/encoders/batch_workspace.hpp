#pragma once

#include <trellis/encoders/encoder.hpp>
#include <trellis/neural/kernels/matrix.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace trellis {

/// The workspace of a network. It scores the sentences that it expects several at a time, so that
/// each weight is read once for them all. No sentence's scores depend on the others in its batch.
class BatchWorkspace : public Encoder::Workspace {
 public:
  static constexpr std::size_t batch_tokens = 512;

  bool gains_by_batches() const final { return true; }
  void expect(std::span<const Sentence> sentences) final;
  void encode(const Sentence& sentence, Lattice& lattice) final;

 protected:
  /// That of the first token of a sentence of the batch.
  std::size_t first_row(std::size_t sentence) const { return first_rows_[sentence]; }

 private:
  /// A row of scores for each token, which lasts until the next call. There are at most
  /// batch_tokens, unless there is only one sentence.
  virtual ConstMatrix score_batch(std::span<const Sentence> batch) = 0;

  std::span<const Sentence> expected_;
  std::span<const Sentence> scored_;
  ConstMatrix scores_;
  std::vector<std::size_t> first_rows_;  // For each of scored_.
};

}  // namespace trellis
