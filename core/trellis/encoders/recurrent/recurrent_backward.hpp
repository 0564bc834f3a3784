#pragma once

#include <trellis/encoders/recurrent/recurrent_network.hpp>

#include <span>

namespace trellis {

/// Back-propagation through a recurrent network and through time, with its scratch memory.
class RecurrentBackward {
 public:
  /// For networks of this one's shape.
  RecurrentBackward(const RecurrentNetwork& network, std::span<const Embedding> embeddings);

  /// Replaces the gradients below, given that of the scores. It uses up the activations' traces.
  void run(const RecurrentNetwork& network, std::span<const Embedding> embeddings,
           RecurrentActivations& activations, ConstMatrix score_gradient);

  /// The gradient of each weight, in its place.
  RecurrentNetwork& weights() { return weights_; }
  /// That of each word's joined vector.
  Matrix words() const { return inputs_; }
  /// That of each character's vector.
  Matrix characters() const { return characters_; }

 private:
  void through_layer(const RecurrentLayer& layer, std::span<const std::uint32_t> sources,
                     const Sequences& sequences, RecurrentActivations::Stage& stage,
                     ConstMatrix out_gradient, RecurrentLayer& gradient, Buffer& in_gradient);
  void through_speller(const RecurrentLayer& speller, const WordRows::Lists& characters,
                       RecurrentActivations& activations, ConstMatrix out_gradient);

  RecurrentNetwork weights_;
  Buffer inputs_;
  Buffer characters_;
  Buffer spelled_;
  Buffer projections_;
  Buffer states_;
  Buffer memories_;
  PackedMatrix recurrent_;
};

}  // namespace trellis
