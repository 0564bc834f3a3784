// Back-propagation through time (Werbos 1990), for the cells in neural/layers/recurrent_layer.cpp.
// The steps are walked from last to first. Each turns its kept gate values, in place, into the
// gradient of its recurrent product u, and passes that back to the state before it. The gradients
// of the weights are left out of the loop: each is one large product over all the steps.
#include <trellis/encoders/recurrent/recurrent_backward.hpp>

#include <trellis/neural/kernels/lanes.hpp>
#include <trellis/neural/kernels/row_functions.hpp>

#include <algorithm>
#include <array>

namespace trellis {
namespace {

// The rows of one sequence at one step.
struct CellGradientRows {
  const float* out;     // The gradient of the new state, from the layer above.
  const float* before;  // The old state.
  float* gates;         // Comes in as their values; leaves as the gradient of u.
  float* projection;    // Gains its gradient.
  float* state;  // Comes in as the new state's gradient from later steps; leaves as the part of the
                 // old state's that does not pass through u.
  float* memory;  // Likewise.
};

[[gnu::flatten]] void unstep_rnn(CellGradientRows rows, std::size_t size) {
  for (UnitLines at{0, size}; at.first < size; at.first += simd::lanes) {
    const Units sum = (at(rows.out) + at(rows.state)) * (1 - at(rows.gates).square());
    at(rows.projection) += at(rows.gates) = sum;
    at(rows.state).setZero();
  }
}

[[gnu::flatten]] void unstep_gru(CellGradientRows rows, std::size_t size) {
  for (UnitLines at{0, size}; at.first < size; at.first += simd::lanes) {
    const Units reset = at(rows.gates, 0);
    const Units keep = at(rows.gates, 1);
    const Units fresh = at(rows.gates, 2);
    const Units state = at(rows.out) + at(rows.state);
    const Units fresh_sum = state * (1 - keep) * (1 - fresh.square());
    at(rows.projection, 0) += at(rows.gates, 0) =
        fresh_sum * at(rows.gates, 3) * reset * (1 - reset);
    at(rows.projection, 1) += at(rows.gates, 1) =
        state * (at(rows.before) - fresh) * keep * (1 - keep);
    at(rows.projection, 2) += fresh_sum;
    at(rows.gates, 2) = fresh_sum * reset;
    at(rows.state) = state * keep;
  }
}

[[gnu::flatten]] void unstep_lstm(CellGradientRows rows, std::size_t size) {
  for (UnitLines at{0, size}; at.first < size; at.first += simd::lanes) {
    const Units admit = at(rows.gates, 0);
    const Units keep = at(rows.gates, 1);
    const Units fresh = at(rows.gates, 2);
    const Units show = at(rows.gates, 3);
    const Units squashed = at(rows.gates, 5);
    const Units state = at(rows.out) + at(rows.state);
    const Units memory = at(rows.memory) + state * show * (1 - squashed.square());
    at(rows.projection, 0) += at(rows.gates, 0) = memory * fresh * admit * (1 - admit);
    at(rows.projection, 1) += at(rows.gates, 1) = memory * at(rows.gates, 4) * keep * (1 - keep);
    at(rows.projection, 2) += at(rows.gates, 2) = memory * admit * (1 - fresh.square());
    at(rows.projection, 3) += at(rows.gates, 3) = state * squashed * show * (1 - show);
    at(rows.memory) = memory * keep;
    at(rows.state).setZero();
  }
}

constexpr std::array cell_unsteps{unstep_rnn, unstep_gru, unstep_lstm};

void through_linear(const Linear& linear, ConstMatrix in, ConstMatrix out_gradient,
                    Linear& gradient, Buffer& in_gradient) {
  multiply_transpose_by(matrix_of(gradient.weights), out_gradient, in, Into::replace);
  std::ranges::fill(gradient.bias.values, 0.0F);
  add_column_sums(gradient.bias.row(0), out_gradient);
  multiply(in_gradient.resize(in.rows, in.columns), out_gradient, matrix_of(linear.weights),
           Into::replace);
}

}  // namespace

RecurrentBackward::RecurrentBackward(const RecurrentNetwork& network,
                                     std::span<const Embedding> embeddings)
    : weights_(network.shape, embeddings,
               [](const std::string& name, Block::Shape shape) { return Block(name, shape); }) {}

// `in_gradient` is written last, so it may be what `out_gradient` views.
void RecurrentBackward::through_layer(const RecurrentLayer& layer,
                                      std::span<const std::uint32_t> sources,
                                      const Sequences& sequences,
                                      RecurrentActivations::Stage& stage, ConstMatrix out_gradient,
                                      RecurrentLayer& gradient, Buffer& in_gradient) {
  const RecurrentLayer::Shape& shape = layer.shape;
  const auto unstep_cell = cell_unsteps[static_cast<std::size_t>(shape.cell)];
  const Matrix inputs = stage.inputs;
  const Matrix projections = projections_.zeros(inputs.rows, layer.input.outputs());
  for (std::size_t side = 0; side < shape.directions(); ++side) {
    const Matrix before = stage.trace.sides[side].before;
    const Matrix sums = stage.trace.sides[side].gates.some_columns(0, shape.sums());
    const Matrix states = states_.zeros(sequences.size(), shape.size);
    const Matrix memories = memories_.zeros(sequences.size(), shape.size);
    recurrent_.pack(matrix_of(layer.recurrent[side]));
    for (std::size_t step = sequences.longest(), first = sequences.items(); step-- > 0;) {
      const std::size_t count = sequences.reaching(step);
      first -= count;
      for (std::size_t k = 0; k < count; ++k) {
        const std::size_t item = sequences.item(k, step, shape.is_reversed(side));
        float* projection = projections.row(sources.empty() ? item : sources[item]);
        unstep_cell(
            {out_gradient.row(item) + side * shape.size, before.row(first + k), sums.row(first + k),
             projection + side * shape.sums(), states.row(k), memories.row(k)},
            shape.size);
      }
      if (step > 0) {
        multiply(states.some_rows(0, count), sums.some_rows(first, count), recurrent_, Into::add);
      }
    }
    multiply_transpose_by(matrix_of(gradient.recurrent[side]), sums, before, Into::replace);
  }
  through_linear(layer.input, inputs, projections, gradient.input, in_gradient);
}

void RecurrentBackward::through_speller(const RecurrentLayer& speller,
                                        const WordRows::Lists& characters,
                                        RecurrentActivations& activations,
                                        ConstMatrix out_gradient) {
  const std::size_t size = speller.shape.size;
  const Matrix states = spelled_.zeros(characters.rows.size(), 2 * size);
  for (std::size_t word = 0; word < out_gradient.rows; ++word) {
    std::copy_n(out_gradient.row(word), size, states.row(characters.ends[word] - 1));
    std::copy_n(out_gradient.row(word) + size, size, states.row(characters.first(word)) + size);
  }
  through_layer(speller, {}, activations.spellings, activations.speller, states,
                weights_.speller.value(), characters_);
}

void RecurrentBackward::run(const RecurrentNetwork& network, std::span<const Embedding> embeddings,
                            RecurrentActivations& activations, ConstMatrix score_gradient) {
  through_linear(network.output, activations.stages.back().inputs, score_gradient, weights_.output,
                 inputs_);
  for (std::size_t index = network.layers.size(); index-- > 0;) {
    activations.dropout.at(index + 1).apply(inputs_);
    through_layer(
        network.layers[index], index == 0 ? activations.sources : std::span<const std::uint32_t>(),
        activations.sentences, activations.stages[index], inputs_, weights_.layers[index], inputs_);
  }
  activations.dropout.at(0).apply(inputs_);
  for (std::size_t index = 0, first = 0; index < embeddings.size(); ++index) {
    const std::size_t width = RecurrentNetwork::width_of(embeddings[index], network.shape);
    if (embeddings[index].kind == Embedding::Kind::characters) {
      through_speller(network.speller.value(), activations.words.lists[index], activations,
                      inputs_.some_columns(first, width));
    }
    first += width;
  }
}

}  // namespace trellis
