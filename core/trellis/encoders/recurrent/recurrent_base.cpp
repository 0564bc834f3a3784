// A recurrent network as a base. One that was distilled to be a base has word states for its
// outputs. A tagger's outputs are scores, which keep only what its own task needed, so its states
// are those of its top layer.
#include <trellis/encoders/base.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>
#include <trellis/encoders/recurrent/recurrent_setup.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// The layer that does the work of `first` and then `second`.
Linear composed(const Linear& first, const Linear& second) {
  const Block inner = block_as_floats(first.weights);
  Linear both{Block("", {second.outputs(), inner.shape.columns}), second.bias};
  multiply(matrix_of(both.weights), matrix_of(second.weights), matrix_of(inner), Into::replace);
  second.forward(matrix_of(both.bias), matrix_of(first.bias));
  return both;
}

class RecurrentBase final : public Base {
 public:
  explicit RecurrentBase(std::shared_ptr<const RecurrentEncoder> encoder)
      : encoder_(std::move(encoder)), network_(&encoder_->network()) {}

  std::size_t width() const override {
    const Block::Shape output = network_->output.weights.shape;
    return network_->shape.gives_states ? output.rows : output.columns;
  }

  void read(std::span<const Sentence* const> sentences, Matrix states) const override {
    RecurrentActivations activations(network_->layers.size(), false);
    std::vector<std::uint32_t> ends;
    for (const Sentence* sentence : sentences) {
      for (std::size_t token = 0; token < sentence->size(); ++token) {
        activations.words.add(encoder_->embeddings(), *sentence, token);
      }
      ends.push_back(static_cast<std::uint32_t>(activations.words.size()));
    }
    activations.sentences.assign(ends);
    Buffer projections;
    network_->read_words(encoder_->embeddings(), activations,
                         projections.resize(states.rows, network_->layers[0].input.outputs()));
    const Matrix outputs = network_->read_sentences(projections, activations);
    const Matrix found = network_->shape.gives_states ? outputs : activations.stages.back().inputs;
    for (std::size_t row = 0; row < states.rows; ++row) {
      std::copy_n(found.row(row), states.columns, states.row(row));
    }
  }

  std::shared_ptr<const Encoder> with_head(const Linear& head) const override {
    RecurrentNetwork network = *network_;
    network.output = network.shape.gives_states ? composed(network.output, head) : head;
    network.output.weights.name = network_->output.weights.name;
    network.output.bias.name = network_->output.bias.name;
    network.shape.labels = head.outputs();
    network.shape.gives_states = false;
    const std::span<const Embedding> embeddings = encoder_->embeddings();
    return std::make_shared<RecurrentEncoder>(std::vector(embeddings.begin(), embeddings.end()),
                                              std::move(network));
  }

 private:
  std::shared_ptr<const RecurrentEncoder> encoder_;
  const RecurrentNetwork* network_;
};

}  // namespace

std::unique_ptr<const Base> RecurrentSetup::base_in(const TrainedEncoders& model) const {
  const auto encoder = model.find<RecurrentEncoder>();
  if (!encoder) return nullptr;
  refuse_if(
      std::ranges::count(encoder->embeddings(), Embedding::Kind::column, &Embedding::kind) > 0,
      "this network reads other columns than the words, so it cannot be a base");
  return std::make_unique<RecurrentBase>(encoder);
}

}  // namespace trellis
