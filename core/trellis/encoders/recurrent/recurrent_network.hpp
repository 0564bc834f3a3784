#pragma once

#include <trellis/encoders/recurrent/embedding.hpp>
#include <trellis/neural/layers/dropout.hpp>
#include <trellis/neural/layers/recurrent_layer.hpp>

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace trellis {

/// All that one reading of some sentences leaves behind: scratch memory for tagging, and for
/// training what the backward pass needs.
struct RecurrentActivations {
  struct Stage {
    Buffer inputs;
    Buffer projections;
    RecurrentLayer::Trace trace;
  };

  RecurrentActivations(std::size_t layers, bool keeps_steps);

  Dropout dropout;  ///< Of the inputs of each stage.

  WordRows words;
  Sequences characters;  ///< Those of each of `words`.
  Stage character_lstm;
  Buffer character_states;  ///< A row for each character; on the way back, their gradient.

  Sequences sentences;
  std::vector<std::uint32_t> sources;  ///< For each token, its row of the first projections.
  /// One for each layer, and one more for the output. The first has a row for each word, and the
  /// rest one for each token.
  std::vector<Stage> stages;

  /// After backward(), the gradients of each word's joined vector and of each character's vector.
  Buffer d_inputs, d_characters;
};

/// Embeddings, joined, go through recurrent layers to a score for each label.
struct RecurrentNetwork {
  struct Shape {
    CellKind cell = CellKind::lstm;
    Direction direction = Direction::both;
    std::size_t layers = 1;
    std::size_t hidden_size = 0;
    std::size_t character_size = 0;  ///< Of each direction of the LSTM that reads characters.
    std::size_t labels = 0;
    bool gives_states = false;  ///< Whether its outputs are a word's state, and not labels' scores.
  };

  /// `embeddings` gives only their kinds and widths. At most one is of characters.
  RecurrentNetwork(const Shape& network_shape, std::span<const Embedding> embeddings,
                   const MakeBlock& make);

  /// The floats that an embedding gives each word.
  static std::size_t width_of(const Embedding& embedding, const Shape& shape) {
    return embedding.kind == Embedding::Kind::characters ? 2 * shape.character_size
                                                         : embedding.table.shape.columns;
  }
  /// What the sum of a word's rows is multiplied by, so that a long word's vector is no larger.
  static float share_of(std::size_t rows) { return 1 / std::sqrt(static_cast<float>(rows)); }

  /// In the order that they were made.
  std::vector<Block*> blocks();
  /// Call it after the weights change.
  void pack();

  /// The part that depends on a word alone: it fills a row of `projections` for each of
  /// activations.words.
  void read_words(std::span<const Embedding> embeddings, RecurrentActivations& activations,
                  Matrix projections) const;
  /// The rest, for activations.sentences. Returns a row of scores for each token.
  Matrix read_sentences(ConstMatrix projections, RecurrentActivations& activations) const;
  /// Goes back through both. It replaces each weight of `gradient`, a network of the same shape, by
  /// that weight's gradient. It uses up the activations, except for the scores.
  void backward(std::span<const Embedding> embeddings, RecurrentActivations& activations,
                ConstMatrix d_scores, RecurrentNetwork& gradient) const;

  Shape shape;
  std::optional<RecurrentLayer> character_lstm;
  std::vector<RecurrentLayer> layers;
  Linear output;

 private:
  void read_characters(const Block& table, const WordRows::Lists& characters,
                       RecurrentActivations& activations, Matrix out) const;
};

}  // namespace trellis
