// The steps of encoders/transformer/transformer.cpp, last first. A residual sum hands its gradient
// on unchanged, so one matrix, `state_`, carries it all the way down, and each branch adds its part
// to that.
#include <trellis/encoders/transformer/transformer_gradient.hpp>

#include <algorithm>

namespace trellis {

std::size_t TransformerGradient::parameter_of(const Block& block) const {
  return target_.first +
         static_cast<std::size_t>(std::ranges::find(blocks_, &block) - blocks_.begin());
}

void TransformerGradient::give(const Block& block, ConstMatrix gradient) const {
  const std::size_t parameter = parameter_of(block);
  target_.pool->share(gradient.rows, [&](std::size_t begin, std::size_t end) {
    target_.sink->add_dense(parameter, begin, end - begin, gradient.row(begin), gradient.stride);
  });
}

// The weights are read before the sink has their gradient, since it may change them at once.
void TransformerGradient::through_linear(const Linear& linear, ConstMatrix input,
                                         ConstMatrix gradient, Matrix input_gradient, Into into) {
  const Matrix weights = weights_.zeros(gradient.columns, input.columns);
  const Matrix bias = bias_.zeros(1, gradient.columns);
  linear.backward(input_gradient, into, gradient, input, weights, bias.data, target_.pool);
  give(linear.weights, weights);
  give(linear.bias, bias);
}

void TransformerGradient::through_norm(const LayerNorm& norm, ConstMatrix input) {
  const Matrix gain = weights_.zeros(1, input.columns);
  const Matrix bias = bias_.zeros(1, input.columns);
  norm.backward(state_, input, network_->shape.epsilon, gain.data, bias.data);
  give(norm.gain, gain);
  give(norm.bias, bias);
}

// The gradient of a branch that was added to the state.
ConstMatrix TransformerGradient::through_dropout(Dropout dropout) {
  std::copy_n(state_.data, state_.rows * state_.stride, branch_.data);
  dropout.apply(branch_);
  return branch_;
}

void TransformerGradient::through_layer(const TransformerLayer& layer, const Attention& attention,
                                        ConstMatrix input, const TransformerTrace::Layer& trace,
                                        Dropout dropout) {
  through_norm(layer.output_norm, trace.output_sum);
  through_linear(layer.feed_forward_out, trace.activated,
                 through_dropout(dropout_at(dropout, DropoutPlace::feed_forward)), inner_,
                 Into::replace);
  gelu_backward(inner_, trace.expanded);
  through_linear(layer.feed_forward_in, trace.middle, inner_, state_, Into::add);

  through_norm(layer.attention_norm, trace.attention_sum);
  through_linear(layer.attention_out, trace.attended,
                 through_dropout(dropout_at(dropout, DropoutPlace::attention)), attended_,
                 Into::replace);
  attention.backward(projected_, attended_, trace.projected, target_.pool);
  through_linear(layer.attention_in, input, projected_, state_, Into::add);
}

void TransformerGradient::through_pooling(const PieceWindows::Group& input) {
  for (const PieceWindows::Word& word : input.words) {
    for (std::size_t row = word.row; row < word.row + word.pieces; ++row) {
      simd::add_scaled(state_.row(row), pooled_.row(word.row), network_->shape.share_in(word),
                       state_.stride);
    }
  }
}

void TransformerGradient::through_embeddings(const PieceWindows::Group& input) const {
  const std::size_t pieces = parameter_of(network_->piece_embeddings);
  const std::size_t positions = parameter_of(network_->position_embeddings);
  for (const RowRange window : input.windows) {
    target_.sink->add_dense(positions, 0, window.count, state_.row(window.first), state_.stride);
  }
  for (std::size_t row = 0; row < state_.rows; ++row) {
    target_.sink->add(pieces, input.pieces.subspan(row, 1), nullptr, state_.row(row));
  }
}

void TransformerGradient::backward(const PieceWindows::Group& input, const TransformerTrace& trace,
                                   Dropout dropout, ConstMatrix score_gradient,
                                   const Target& target) {
  const TransformerShape& shape = network_->shape;
  const std::size_t rows = input.pieces.size();
  target_ = target;
  for (Buffer* narrow : {&state_, &branch_, &attended_}) narrow->resize(rows, shape.width);
  inner_.resize(rows, shape.inner_width);
  projected_.resize(rows, 3 * shape.width);

  if (shape.pooled_layers == 0) {
    through_linear(network_->classifier, trace.layers.back().output, score_gradient, state_,
                   Into::replace);
  } else {
    through_linear(network_->classifier, trace.pooled, score_gradient,
                   pooled_.zeros(rows, shape.width), Into::replace);
    state_.zeros(rows, shape.width);
  }
  for (std::size_t index = shape.layers; index-- > 0;) {
    if (shape.is_pooled(index)) through_pooling(input);
    through_layer(network_->layers[index], {input.windows, shape.heads},
                  index == 0 ? trace.embedded : trace.layers[index - 1].output, trace.layers[index],
                  dropout.at(index));
  }
  dropout.at(shape.layers).apply(state_);
  through_norm(network_->embedding_norm, trace.embedding_sum);
  through_embeddings(input);
}

}  // namespace trellis
