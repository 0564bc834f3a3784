#pragma once

#include <trellis/base/thread_pool.hpp>
#include <trellis/encoders/encoder.hpp>
#include <trellis/encoders/gradient_sink.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace trellis {

/// Where a sentence comes in training, for whatever is drawn at random there.
struct Occasion {
  int pass = 0;  ///< From 0.
  std::uint64_t seed = 0;
};

/// A sentence in the batch that is being worked on.
struct BatchItem {
  std::size_t sentence = 0;  ///< Its index in the corpus.
  Occasion occasion;
  Lattice gradient;  ///< Of the loss, with respect to its scores.
  double loss = 0;
};
using Batch = std::span<const BatchItem>;

/// An encoder in training, bound to its corpus. For each batch it gets begin(), add_scores() for
/// each item from any thread, and backward(). Its results must not depend on the number of threads.
class Trainable {
 public:
  virtual ~Trainable() = default;

  virtual std::vector<Parameter> parameters() = 0;

  /// For an encoder that works best on a whole batch at once.
  virtual void begin(Batch /*batch*/, ThreadPool& /*pool*/) {}
  virtual void add_scores(Batch batch, std::size_t item, Lattice& lattice) = 0;
  /// Passes the items' gradients back to its parameters, which `sink` numbers from `first`.
  virtual void backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) = 0;

  /// For a generative encoder: the M step. It takes the gradient for counts, and sets its weights
  /// to the log probabilities that fit them best. Returns the counts' log likelihood under those.
  virtual double maximize(GradientSum& /*counts*/, std::size_t /*first*/) { return 0; }

  /// Appends a copy for tagging.
  virtual void freeze(Encoders& frozen) const = 0;

  /// The finished encoder that it starts as, if there is one. That may be in int8, and so score a
  /// little differently from any copy.
  std::shared_ptr<const Encoder> origin;
};

}  // namespace trellis
