// A piece starts as the sum of two embeddings, its own and its position's. Each layer then does
//
//     middle = norm(input + attention(input))
//     output = norm(middle + feed_forward_out(gelu(feed_forward_in(middle))))
//
// and the classifier turns the last output into a score for each label. This one forward pass
// serves tagging and training; encoders/transformer/transformer_gradient.cpp walks it backwards.
#include <trellis/encoders/transformer/transformer.hpp>

#include <trellis/base/error.hpp>
#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>

#include <algorithm>

namespace trellis {
namespace {

// Visits each block with the linear layer that it is the weights of, or with null.
template <typename Network, typename Visit>
void for_each_transformer_block(Network& network, const Visit& visit) {
  constexpr decltype(&network.classifier) no_linear = nullptr;
  const auto linear = [&](auto& part) {
    visit(part.weights, &part);
    visit(part.bias, no_linear);
  };
  const auto norm = [&](auto& part) {
    visit(part.gain, no_linear);
    visit(part.bias, no_linear);
  };
  visit(network.piece_embeddings, no_linear);
  visit(network.position_embeddings, no_linear);
  norm(network.embedding_norm);
  for (auto& layer : network.layers) {
    linear(layer.attention_in);
    linear(layer.attention_out);
    norm(layer.attention_norm);
    linear(layer.feed_forward_in);
    linear(layer.feed_forward_out);
    norm(layer.output_norm);
  }
  if (network.shape.labels > 0) linear(network.classifier);
}

void embed_pieces(const Transformer& network, const PieceWindows::Group& input, Matrix sums) {
  for (const RowRange window : input.windows) {
    for (std::uint32_t position = 0; position < window.count; ++position) {
      const std::size_t row = window.first + position;
      std::fill_n(sums.row(row), sums.stride, 0.0F);
      network.piece_embeddings.add_rows(sums.row(row), input.pieces.subspan(row, 1), nullptr);
      network.position_embeddings.add_rows(sums.row(row), {&position, 1}, nullptr);
    }
  }
}

// `input` may be the trace's own output, which is written last.
void run_transformer_layer(const TransformerLayer& layer, const TransformerShape& shape,
                           const Attention& attention, ConstMatrix input,
                           TransformerTrace::Layer& trace, Dropout dropout, ThreadPool* pool) {
  trace.projected.resize(input.rows, 3 * shape.width);
  for (auto* wide : {&trace.expanded, &trace.activated}) {
    wide->resize(input.rows, shape.inner_width);
  }
  for (auto* narrow :
       {&trace.attended, &trace.attention_sum, &trace.middle, &trace.output_sum, &trace.output}) {
    narrow->resize(input.rows, shape.width);
  }

  layer.attention_in.forward(trace.projected, input, pool);
  attention.forward(trace.attended, trace.projected, pool);
  layer.attention_out.forward(trace.attention_sum, trace.attended, pool);
  dropout_at(dropout, DropoutPlace::attention).apply(trace.attention_sum);
  add_matrix(trace.attention_sum, input);
  layer.attention_norm.forward(trace.middle, trace.attention_sum, shape.epsilon);

  layer.feed_forward_in.forward(trace.expanded, trace.middle, pool);
  gelu(trace.activated, trace.expanded);
  layer.feed_forward_out.forward(trace.output_sum, trace.activated, pool);
  dropout_at(dropout, DropoutPlace::feed_forward).apply(trace.output_sum);
  add_matrix(trace.output_sum, trace.middle);
  layer.output_norm.forward(trace.output, trace.output_sum, shape.epsilon);
}

void add_to_pooled(const TransformerShape& shape, const PieceWindows::Group& input,
                   ConstMatrix outputs, Matrix pooled) {
  for (const PieceWindows::Word& word : input.words) {
    for (std::size_t row = word.row; row < word.row + word.pieces; ++row) {
      simd::add_scaled(pooled.row(word.row), outputs.row(row), shape.share_in(word), pooled.stride);
    }
  }
}

}  // namespace

void TransformerShape::check() const {
  const auto check_size = [](std::string_view what, std::size_t size, std::size_t least,
                             std::size_t most) {
    if (size < least || size > most) {
      throw Error(fmt::format("its {} is {}, and must be from {} to {}", what, size, least, most));
    }
  };
  check_size("number of pieces", pieces, 1, limits::word_pieces);
  check_size("number of positions", positions, PieceWindows::least_positions,
             limits::transformer_positions);
  check_size("width", width, 1, limits::transformer_width);
  check_size("inner width", inner_width, 1, 4 * limits::transformer_width);
  check_size("number of heads", heads, 1, limits::transformer_heads);
  check_size("number of layers", layers, 1, limits::transformer_layers);
  check_size("number of pooled layers", pooled_layers, 0, layers);
  if (width % heads != 0) {
    throw Error(fmt::format("its {} heads cannot share a width of {} equally", heads, width));
  }
  if (!(epsilon > 0 && epsilon < 1)) throw Error("its layer norms' epsilon is not between 0 and 1");
}

Transformer::Transformer(const TransformerShape& transformer_shape, const MakeBlock& make)
    : shape(transformer_shape) {
  shape.check();
  const std::size_t width = shape.width;
  const auto table = [&](const std::string& name, std::size_t rows, std::size_t columns) {
    return make(fmt::format("bert.{}.weight", name), {rows, columns});
  };
  const auto row = [&](const std::string& name, std::size_t columns) {
    Block block = make("bert." + name, {1, columns});
    if (block.is_quantized()) {
      throw Error(fmt::format("the tensor {} is not of floats", quote(block.name)));
    }
    return block;
  };
  const auto norm = [&](const std::string& name) {
    return LayerNorm{row(name + ".LayerNorm.weight", width), row(name + ".LayerNorm.bias", width)};
  };
  const auto linear = [&](const std::string& name, std::size_t outputs, std::size_t inputs) {
    return Linear{table(name, outputs, inputs), row(name + ".bias", outputs)};
  };

  piece_embeddings = table("embeddings.word_embeddings", shape.pieces, width);
  position_embeddings = table("embeddings.position_embeddings", shape.positions, width);
  embedding_norm = norm("embeddings");
  for (std::size_t index = 0; index < shape.layers; ++index) {
    const std::string layer = fmt::format("encoder.layer.{}", index);
    layers.push_back(
        {.attention_in = linear(layer + ".attention.self", 3 * width, width),
         .attention_out = linear(layer + ".attention.output.dense", width, width),
         .attention_norm = norm(layer + ".attention.output"),
         .feed_forward_in = linear(layer + ".intermediate.dense", shape.inner_width, width),
         .feed_forward_out = linear(layer + ".output.dense", width, shape.inner_width),
         .output_norm = norm(layer + ".output")});
  }
  // The other name makes a release that cannot pool refuse the file.
  const char* name = shape.pooled_layers > 0 ? "classifier.pooled" : "classifier";
  if (shape.labels > 0) classifier = linear(name, shape.labels, width);
}

void Transformer::pack() {
  for_each_transformer_block(*this, [](Block& /*block*/, Linear* linear) {
    if (linear != nullptr) linear->pack_and_release();
  });
}

Block Transformer::block(const std::string& name) const {
  Block found;
  for_each_transformer_block(*this, [&](const Block& block, const Linear* linear) {
    if (block.name == name) found = linear != nullptr ? linear->whole_weights() : block;
  });
  return found;
}

std::vector<Block*> Transformer::blocks() {
  std::vector<Block*> all;
  for_each_transformer_block(*this,
                             [&](Block& block, Linear* /*linear*/) { all.push_back(&block); });
  return all;
}

std::vector<std::string> Transformer::block_names() const {
  std::vector<std::string> names;
  for_each_transformer_block(
      *this, [&](const Block& block, const Linear* /*linear*/) { names.push_back(block.name); });
  return names;
}

void Transformer::forward(const PieceWindows::Group& input, TransformerTrace& trace,
                          Dropout dropout, ThreadPool* pool) const {
  const std::size_t rows = input.pieces.size();
  trace.embedding_sum.resize(rows, shape.width);
  trace.embedded.resize(rows, shape.width);
  embed_pieces(*this, input, trace.embedding_sum);
  embedding_norm.forward(trace.embedded, trace.embedding_sum, shape.epsilon);
  dropout.at(layers.size()).apply(trace.embedded);

  ConstMatrix state = trace.embedded;
  if (shape.pooled_layers > 0) trace.pooled.zeros(rows, shape.width);
  for (std::size_t index = 0; index < layers.size(); ++index) {
    TransformerTrace::Layer& step = trace.layers[index % trace.layers.size()];
    run_transformer_layer(layers[index], shape, {input.windows, shape.heads}, state, step,
                          dropout.at(index), pool);
    state = step.output;
    if (shape.is_pooled(index)) add_to_pooled(shape, input, state, trace.pooled);
  }
  if (shape.labels == 0) return;
  trace.scores.resize(rows, shape.labels);
  classifier.forward(trace.scores, shape.pooled_layers > 0 ? trace.pooled : state, pool);
}

}  // namespace trellis
