// A batch goes through the network as one matrix, if it fits one group of windows. A larger batch
// keeps only the trace of its last group, and runs each of the others again on the way back, so
// that its memory does not grow with the length of the sentences.
#include <trellis/encoders/transformer/trainable_bert.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// A new label starts from zeros, which needs no seed and leaves the layers alone in the first
// steps.
Transformer transformer_for_labels(const TrainedEncoders& start, const LabelSet& labels) {
  const Transformer& old = start.find<BertEncoder>()->network();
  TransformerShape shape = old.shape;
  shape.labels = labels.size();
  Transformer network(shape, [&](const std::string& name, Block::Shape block_shape) {
    return name.starts_with("bert.classifier.") ? Block(name, block_shape)
                                                : block_as_floats(old.block(name));
  });
  if (old.shape.labels == 0) return network;
  const Block old_weights = block_as_floats(old.classifier.whole_weights());
  for (int label = 0; label < labels.size(); ++label) {
    const int known = start.labels.find(labels.name(label));
    if (known == LabelSet::missing) continue;
    std::copy_n(old_weights.row(known), shape.width, network.classifier.weights.row(label));
    network.classifier.bias.row(0)[label] = old.classifier.bias.row(0)[known];
  }
  return network;
}

}  // namespace

TrainableBert::TrainableBert(const Corpus& corpus, const LabelSet& labels,
                             const TrainedEncoders& start, float dropout)
    : corpus_(&corpus),
      vocabulary_(start.find<BertEncoder>()->word_piece()),
      network_(transformer_for_labels(start, labels)),
      dropout_{dropout},
      windows_(vocabulary_, network_.shape.positions),
      trace_(network_.shape.layers),
      gradient_(network_) {}

std::vector<Parameter> TrainableBert::parameters() {
  std::vector<Parameter> all;
  for (Block* block : network_.blocks()) {
    const bool is_classifier =
        block == &network_.classifier.weights || block == &network_.classifier.bias;
    all.push_back({.weights = block, .is_pretrained = !is_classifier});
  }
  return all;
}

void TrainableBert::begin(Batch batch, ThreadPool& pool) {
  dropout_.seed = batch[0].occasion.seed;
  windows_.clear();
  first_words_.assign(1, 0);
  for (const BatchItem& item : batch) {
    const Sentence& sentence = corpus_->sentences[item.sentence];
    windows_.add_sentence(sentence.words());
    first_words_.push_back(first_words_.back() + sentence.size());
  }
  scores_.resize(first_words_.back(), network_.shape.labels);
  for (std::size_t index = 0; index < windows_.group_count(); ++index) {
    const PieceWindows::Group group = windows_.group(index);
    network_.forward(group, trace_, dropout_.at(index), &pool);
    for (const PieceWindows::Word& word : group.words) {
      std::copy_n(trace_.scores.row(word.row), scores_.columns,
                  scores_.row(first_words_[word.sentence] + word.token));
    }
  }
}

void TrainableBert::add_scores(Batch /*batch*/, std::size_t item, Lattice& lattice) {
  const ConstMatrix scores = scores_.some_rows(first_words_[item], lattice.tokens());
  add_matrix({lattice.node(0), scores.rows, scores.columns, lattice.stride()}, scores);
}

void TrainableBert::backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) {
  for (std::size_t index = windows_.group_count(); index-- > 0;) {
    const PieceWindows::Group group = windows_.group(index);
    if (index + 1 < windows_.group_count()) {
      network_.forward(group, trace_, dropout_.at(index), &pool);
    }
    const Matrix d_scores = score_gradient_.zeros(group.pieces.size(), scores_.columns);
    for (const PieceWindows::Word& word : group.words) {
      // The gradient of a label that is all but ruled out would fill the pass with subnormal
      // floats.
      constexpr float negligible = 1e-9F;
      simd::drop_small(d_scores.row(word.row), batch[word.sentence].gradient.node(word.token),
                       negligible, d_scores.stride);
    }
    gradient_.backward(group, trace_, dropout_.at(index), d_scores, {&sink, first, &pool});
  }
}

void TrainableBert::freeze(float scale, Encoders& frozen) const {
  Transformer copy = network_;
  copy.classifier.weights.scale(scale);
  copy.classifier.bias.scale(scale);
  frozen.push_back(std::make_shared<BertEncoder>(vocabulary_, std::move(copy)));
}

}  // namespace trellis
