// A transformer as a base. Its last layers serve the task that it was pretrained for, and the
// middle ones know most about words (Liu et al. 2019). So the top is cut off, which also saves
// time, and a word's state is the mean of its pieces' outputs over the layers below that.
#include <trellis/encoders/base.hpp>
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/encoders/transformer/bert_setup.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// `whole` in another shape, with `head` for its classifier.
std::shared_ptr<const BertEncoder> reshaped(const BertEncoder& whole, const TransformerShape& shape,
                                            const Linear& head = {}) {
  Transformer network(shape, [&](const std::string& name, Block::Shape /*shape*/) {
    if (!name.starts_with("bert.classifier.")) return whole.network().block(name);
    Block block = name.ends_with(".bias") ? head.bias : head.weights;
    block.name = name;
    return block;
  });
  return std::make_shared<BertEncoder>(whole.vocabulary(), std::move(network));
}

// One that has learnt labels has made its top layers useful for such work, and so keeps them.
TransformerShape shape_as_base(TransformerShape shape) {
  if (shape.pooled_layers == 0) {
    if (shape.labels == 0) shape.layers -= shape.layers / 3;
    shape.pooled_layers = (shape.layers + 1) / 2;
  }
  shape.labels = 0;
  return shape;
}

class TransformerBase final : public Base {
 public:
  explicit TransformerBase(const BertEncoder& whole)
      : encoder_(reshaped(whole, shape_as_base(whole.network().shape))) {}

  std::size_t width() const override { return encoder_->network().shape.width; }

  void read(std::span<const Sentence* const> sentences, Matrix states) const override {
    const Transformer& network = encoder_->network();
    PieceWindows windows(encoder_->vocabulary(), network.shape.positions);
    std::vector<std::size_t> first_rows{0};
    for (const Sentence* sentence : sentences) {
      windows.add_sentence(sentence->words());
      first_rows.push_back(first_rows.back() + sentence->size());
    }
    TransformerTrace trace(1);
    for (std::size_t index = 0; index < windows.group_count(); ++index) {
      const PieceWindows::Group group = windows.group(index);
      network.forward(group, trace);
      for (const PieceWindows::Word& word : group.words) {
        std::copy_n(trace.pooled.row(word.row), states.columns,
                    states.row(first_rows[word.sentence] + word.token));
      }
    }
  }

  std::shared_ptr<const Encoder> with_head(const Linear& head) const override {
    TransformerShape shape = encoder_->network().shape;
    shape.labels = head.outputs();
    return reshaped(*encoder_, shape, head);
  }

 private:
  std::shared_ptr<const BertEncoder> encoder_;
};

}  // namespace

std::unique_ptr<const Base> BertSetup::base_in(const TrainedEncoders& model) const {
  const auto encoder = model.find<BertEncoder>();
  return encoder ? std::make_unique<TransformerBase>(*encoder) : nullptr;
}

}  // namespace trellis
