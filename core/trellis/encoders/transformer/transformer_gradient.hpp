#pragma once

#include <trellis/encoders/gradient_sink.hpp>
#include <trellis/encoders/transformer/transformer.hpp>

#include <cstddef>
#include <vector>

namespace trellis {

/// The backward pass of a transformer, with its scratch memory.
class TransformerGradient {
 public:
  /// Where the gradient goes: the sink numbers the network's blocks() from `first`.
  struct Target {
    GradientSink* sink = nullptr;
    std::size_t first = 0;
    ThreadPool* pool = nullptr;
  };

  /// `network` is not packed, and must outlive this.
  explicit TransformerGradient(Transformer& network)
      : network_(&network), blocks_(network.blocks()) {}

  /// `trace` is that of the forward pass over `input` with `dropout`, and has every layer.
  void backward(const PieceWindows::Group& input, const TransformerTrace& trace, Dropout dropout,
                ConstMatrix score_gradient, const Target& target);

 private:
  std::size_t parameter_of(const Block& block) const;
  void give(const Block& block, ConstMatrix gradient) const;

  void through_linear(const Linear& linear, ConstMatrix input, ConstMatrix gradient,
                      Matrix input_gradient, Into into);
  void through_norm(const LayerNorm& norm, ConstMatrix input);
  ConstMatrix through_dropout(Dropout dropout);
  void through_layer(const TransformerLayer& layer, const Attention& attention, ConstMatrix input,
                     const TransformerTrace::Layer& trace, Dropout dropout);
  void through_pooling(const PieceWindows::Group& input);
  void through_embeddings(const PieceWindows::Group& input) const;

  const Transformer* network_;
  std::vector<Block*> blocks_;
  Target target_;
  Buffer state_;  // The gradient of the values that pass from layer to layer.
  Buffer branch_, inner_, pooled_, attended_, projected_;
  Buffer weights_, bias_;
};

}  // namespace trellis
