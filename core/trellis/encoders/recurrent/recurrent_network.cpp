// The tagger of Plank, Søgaard and Goldberg (2016) and Lample et al. (2016). A word's vector joins
// its embeddings with the last state of each direction of an LSTM over its characters. Recurrent
// layers read those vectors, and a linear layer turns the top one's states into scores.
//
// Everything up to the first layer's projection depends on the word alone, so it is done once for
// each distinct word: of a batch in training, and of all the text seen lately in tagging.
#include <trellis/encoders/recurrent/recurrent_network.hpp>

#include <trellis/base/format.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

RecurrentLayer::Shape layer_shape(const RecurrentNetwork::Shape& shape, std::size_t inputs = 0) {
  return {shape.cell, shape.direction, inputs, shape.hidden_size};
}

void back_through(const Linear& linear, Linear& gradient, Matrix in, ConstMatrix d_out,
                  Buffer& d_in) {
  linear.backward(d_in.resize(in.rows, in.columns), Into::replace, d_out, in,
                  matrix_of(gradient.weights), gradient.bias.row(0));
}

// `d_in` is written last, so it may be what `d_out` views.
void back_through(const RecurrentLayer& layer, RecurrentLayer& gradient,
                  RecurrentActivations::Stage& stage, std::span<const std::uint32_t> sources,
                  const Sequences& sequences, ConstMatrix d_out, Buffer& d_in) {
  const Matrix d_projections = stage.projections.zeros(stage.inputs.rows, layer.input.outputs());
  layer.backward(d_projections, sources, sequences, d_out, stage.trace, gradient);
  back_through(layer.input, gradient.input, stage.inputs, d_projections, d_in);
}

}  // namespace

RecurrentActivations::RecurrentActivations(std::size_t layers, bool keeps_steps)
    : stages(layers + 1) {
  character_lstm.trace.keeps = keeps_steps;
  for (Stage& stage : stages) stage.trace.keeps = keeps_steps;
}

RecurrentNetwork::RecurrentNetwork(const Shape& network_shape,
                                   std::span<const Embedding> embeddings, const MakeBlock& make)
    : shape(network_shape),
      output{make("recurrent.output.weights", {shape.labels, layer_shape(shape).outputs()}),
             make("recurrent.output.bias", {1, shape.labels})} {
  std::size_t inputs = 0;
  for (const Embedding& embedding : embeddings) {
    inputs += width_of(embedding, shape);
    if (embedding.kind != Embedding::Kind::characters) continue;
    // Model files know it by this name.
    character_lstm.emplace("recurrent.speller",
                           RecurrentLayer::Shape{.inputs = embedding.table.shape.columns,
                                                 .size = shape.character_size},
                           make);
  }
  layers.reserve(shape.layers);
  for (std::size_t index = 0; index < shape.layers; ++index) {
    inputs =
        layers
            .emplace_back(fmt::format("recurrent.layer{}", index), layer_shape(shape, inputs), make)
            .shape.outputs();
  }
}

std::vector<Block*> RecurrentNetwork::blocks() {
  std::vector<Block*> all{&output.weights, &output.bias};
  const auto add = [&all](RecurrentLayer& layer) {
    all.push_back(&layer.input.weights);
    all.push_back(&layer.input.bias);
    for (Block& block : layer.recurrent) all.push_back(&block);
  };
  if (character_lstm) add(*character_lstm);
  std::ranges::for_each(layers, add);
  return all;
}

void RecurrentNetwork::pack() {
  output.pack();
  if (character_lstm) character_lstm->pack();
  for (RecurrentLayer& layer : layers) layer.pack();
}

void RecurrentNetwork::read_characters(const Block& table, const WordRows::Lists& characters,
                                       RecurrentActivations& activations, Matrix out) const {
  const RecurrentLayer& layer = character_lstm.value();
  const std::size_t count = characters.rows.size();
  const Matrix inputs = activations.character_lstm.inputs.zeros(count, table.shape.columns);
  for (std::size_t index = 0; index < count; ++index) {
    table.add_rows(inputs.row(index), {&characters.rows[index], 1}, nullptr);
  }
  const Matrix projections =
      activations.character_lstm.projections.resize(count, layer.input.outputs());
  layer.input.forward(projections, inputs);

  activations.characters.assign(characters.ends);
  const Matrix states = activations.character_states.resize(count, layer.shape.outputs());
  layer.forward(projections, {}, activations.characters, states, activations.character_lstm.trace);
  const std::size_t size = layer.shape.size;
  for (std::size_t word = 0; word < out.rows; ++word) {
    std::copy_n(states.row(characters.ends[word] - 1), size, out.row(word));
    std::copy_n(states.row(characters.first(word)) + size, size, out.row(word) + size);
  }
}

void RecurrentNetwork::read_words(std::span<const Embedding> embeddings,
                                  RecurrentActivations& activations, Matrix projections) const {
  const Matrix inputs =
      activations.stages[0].inputs.zeros(activations.words.size(), layers[0].shape.inputs);
  for (std::size_t index = 0, first = 0; index < embeddings.size(); ++index) {
    const Embedding& embedding = embeddings[index];
    const WordRows::Lists& lists = activations.words.lists[index];
    const Matrix part = inputs.some_columns(first, width_of(embedding, shape));
    first += part.columns;
    if (embedding.kind == Embedding::Kind::characters) {
      read_characters(embedding.table, lists, activations, part);
      continue;
    }
    for (std::size_t word = 0; word < part.rows; ++word) {
      const std::span<const std::uint32_t> rows = lists.of(word);
      embedding.table.add_rows(part.row(word), rows, nullptr);
      if (rows.size() > 1) {
        simd::scale(part.row(word), part.row(word), share_of(rows.size()), part.columns);
      }
    }
  }
  activations.dropout.at(0).apply(inputs);
  layers[0].input.forward(projections, inputs);
}

Matrix RecurrentNetwork::read_sentences(ConstMatrix projections,
                                        RecurrentActivations& activations) const {
  const std::size_t tokens = activations.sentences.items();
  std::span<const std::uint32_t> sources = activations.sources;
  for (std::size_t index = 0; index < layers.size(); ++index) {
    RecurrentActivations::Stage& next = activations.stages[index + 1];
    const Matrix states = next.inputs.resize(tokens, layers[index].shape.outputs());
    layers[index].forward(projections, std::exchange(sources, {}), activations.sentences, states,
                          activations.stages[index].trace);
    activations.dropout.at(index + 1).apply(states);
    const Linear& above = index + 1 < layers.size() ? layers[index + 1].input : output;
    above.forward(next.projections.resize(tokens, above.outputs()), states);
    projections = next.projections;
  }
  return activations.stages.back().projections;
}

// The steps of read_sentences() and read_words(), last first.
void RecurrentNetwork::backward(std::span<const Embedding> embeddings,
                                RecurrentActivations& activations, ConstMatrix d_scores,
                                RecurrentNetwork& gradient) const {
  Buffer& d_inputs = activations.d_inputs;
  back_through(output, gradient.output, activations.stages.back().inputs, d_scores, d_inputs);
  for (std::size_t index = layers.size(); index-- > 0;) {
    const auto sources = index == 0 ? activations.sources : std::span<const std::uint32_t>();
    activations.dropout.at(index + 1).apply(d_inputs);
    back_through(layers[index], gradient.layers[index], activations.stages[index], sources,
                 activations.sentences, d_inputs, d_inputs);
  }
  activations.dropout.at(0).apply(d_inputs);

  for (std::size_t index = 0, first = 0; index < embeddings.size();
       first += width_of(embeddings[index++], shape)) {
    if (embeddings[index].kind != Embedding::Kind::characters) continue;
    // A word's vector took only the last state of each direction, so only those have a gradient.
    const WordRows::Lists& characters = activations.words.lists[index];
    const std::size_t size = shape.character_size;
    const Matrix d_states = activations.character_states.zeros(characters.rows.size(), 2 * size);
    for (std::size_t word = 0; word < d_inputs.rows; ++word) {
      const float* d_word = d_inputs.row(word) + first;
      std::copy_n(d_word, size, d_states.row(characters.ends[word] - 1));
      std::copy_n(d_word + size, size, d_states.row(characters.first(word)) + size);
    }
    back_through(*character_lstm, *gradient.character_lstm, activations.character_lstm, {},
                 activations.characters, d_states, activations.d_characters);
  }
}

}  // namespace trellis
