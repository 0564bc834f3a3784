#pragma once

#include <trellis/neural/kernels/row_functions.hpp>
#include <trellis/neural/layers/dropout.hpp>
#include <trellis/neural/layers/linear.hpp>
#include <trellis/neural/subwords/piece_windows.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace trellis {

struct TransformerShape {
  std::size_t pieces = 0;
  std::size_t positions = 0;
  std::size_t width = 0;
  std::size_t inner_width = 0;
  std::size_t heads = 0;
  std::size_t layers = 0;
  std::size_t labels = 0;  ///< 0 if it has no classifier yet.
  float epsilon = 0;       ///< Of its layer norms.
  /// If 0, the classifier reads the last layer's output for a word's first piece. Otherwise it
  /// reads the mean, over all the word's pieces, of the outputs of this many last layers.
  std::size_t pooled_layers = 0;

  bool is_pooled(std::size_t layer) const { return layer + pooled_layers >= layers; }
  /// What each output counts for in that mean.
  float share_in(const PieceWindows::Word& word) const {
    return 1 / static_cast<float>(pooled_layers * word.pieces);
  }

  /// Throws, naming the size, if one is impossible or past its limit.
  void check() const;
};

struct TransformerLayer {
  Linear attention_in;  ///< To queries, keys and values, side by side.
  Linear attention_out;
  LayerNorm attention_norm;
  Linear feed_forward_in;
  Linear feed_forward_out;
  LayerNorm output_norm;
};

/// The values that a forward pass goes through, a row for each piece.
struct TransformerTrace {
  struct Layer {
    Buffer projected, attended, attention_sum, middle, expanded, activated, output_sum, output;
  };

  /// One for each layer, if a backward pass is to follow; else one for them all to reuse.
  explicit TransformerTrace(std::size_t layer_count) : layers(layer_count) {}

  Buffer embedding_sum, embedded;
  std::vector<Layer> layers;
  Buffer pooled;  ///< If layers are pooled: each word's mean, in the row of its first piece.
  Buffer scores;
};

/// The weights of BERT (Devlin et al. 2019), with a classifier for each piece.
struct Transformer {
  /// The blocks are named as in Hugging Face's checkpoints, under "bert.". One block,
  /// attention.self, holds the query, key and value. Throws if the shape fails its check.
  Transformer(const TransformerShape& transformer_shape, const MakeBlock& make);

  TransformerShape shape;
  Block piece_embeddings;
  Block position_embeddings;  ///< With the first segment's embedding added in.
  LayerNorm embedding_norm;
  std::vector<TransformerLayer> layers;
  Linear classifier;

  /// Makes it fast for tagging. Its weights can then no longer change.
  void pack();
  /// A copy of its block of that name, as it was before pack().
  Block block(const std::string& name) const;
  /// In the order that they are used.
  std::vector<Block*> blocks();
  std::vector<std::string> block_names() const;

  /// Fills `trace`, and in it the scores.
  void forward(const PieceWindows::Group& input, TransformerTrace& trace, Dropout dropout = {},
               ThreadPool* pool = nullptr) const;
};

/// Where a layer's dropout falls. Layer n has Dropout::at(n), and the embeddings the one after the
/// last.
enum class DropoutPlace : std::uint8_t { attention, feed_forward };
inline Dropout dropout_at(Dropout layer, DropoutPlace place) {
  return layer.at(static_cast<std::uint64_t>(place));
}

}  // namespace trellis
