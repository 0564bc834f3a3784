#pragma once

#include <trellis/encoders/encoder.hpp>
#include <trellis/neural/layers/linear.hpp>

#include <memory>
#include <span>

namespace trellis {

/// A pretrained network, seen as what it knows of words: it gives each word a vector, its state,
/// from which one linear layer can make the scores of any labels. Threads may share one.
class Base {
 public:
  virtual ~Base() = default;

  /// The numbers in a state.
  virtual std::size_t width() const = 0;
  /// Fills a row of `states` for each token of the sentences, end to end.
  virtual void read(std::span<const Sentence* const> sentences, Matrix states) const = 0;
  /// An encoder that needs nothing else, and whose scores are what `head` makes of the states.
  virtual std::shared_ptr<const Encoder> with_head(const Linear& head) const = 0;
};

}  // namespace trellis
