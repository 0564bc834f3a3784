// A batch goes through the network as one matrix, if it fits one group of windows. A larger batch
// keeps only the trace of its last group, and runs each of the others again on the way back, so
// that its memory does not grow with the length of the sentences.
#include <trellis/encoders/transformer/trainable_bert.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// The network as floats, with a classifier for the new model's labels. One that starts from zeros
// needs no seed, and leaves the layers alone in the first steps.
Transformer carried_transformer(const Transformer& old, const LabelMap& map, int labels) {
  TransformerShape shape = old.shape;
  shape.labels = labels;
  return {shape, [&](const std::string& name, Block::Shape block_shape) {
            if (!name.starts_with("bert.classifier.")) return block_as_floats(old.block(name));
            if (!map.keeps_labels() || old.shape.labels == 0) return Block(name, block_shape);
            return name.ends_with(".bias") ? map.columns(old.block(name))
                                           : map.rows(old.block(name), old.shape.labels);
          }};
}

}  // namespace

TrainableBert::TrainableBert(const TrainingData& data, const BertEncoder& start, float dropout)
    : corpus_(data.corpus),
      vocabulary_(start.vocabulary()),
      network_(carried_transformer(start.network(), data.from_init, data.labels->size())),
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

void TrainableBert::freeze(Encoders& frozen) const {
  frozen.push_back(std::make_shared<BertEncoder>(vocabulary_, network_));
}

}  // namespace trellis
