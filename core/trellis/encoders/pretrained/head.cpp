// A frozen base gives each token a state x, and the head makes scores of it:
//
//     scores = standardize(x) W
#include <trellis/encoders/pretrained/head.hpp>

#include <trellis/neural/kernels/row_functions.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

constexpr std::size_t tokens_to_standardize_by = 4000;
// A state has hundreds of numbers, and a token few sparse features, so each number counts for less.
constexpr float input_scale = 0.35F;
constexpr float state_dropout = 0.3F;

}  // namespace

class HeadEncoder::Scorer final : public Workspace {
 public:
  explicit Scorer(const HeadEncoder& encoder) : encoder_(&encoder) {}

  void encode(const Sentence& sentence, Lattice& lattice) override {
    const Linear& head = encoder_->head_;
    encoder_->states_->get(sentence, states_.resize(sentence.size(), head.weights.shape.columns));
    head.forward(scores_.resize(sentence.size(), head.outputs()), states_);
    add_matrix({lattice.node(0), scores_.rows, scores_.columns, lattice.stride()}, scores_);
  }

 private:
  const HeadEncoder* encoder_;
  Buffer states_, scores_;
};

HeadEncoder::HeadEncoder(std::shared_ptr<WordStates> states, Linear head)
    : states_(std::move(states)), head_(std::move(head)) {
  head_.pack();
}

std::unique_ptr<Encoder::Workspace> HeadEncoder::make_workspace() const {
  return std::make_unique<Scorer>(*this);
}

Settings HeadEncoder::save(ArchiveWriter& /*archive*/) const {
  throw Error("a head cannot be saved without its base");
}

TrainableHead::TrainableHead(const Corpus& corpus, int labels, std::shared_ptr<WordStates> states,
                             Options options)
    : corpus_(&corpus),
      states_(std::move(states)),
      standardization_(
          sample_states(*states_, corpus.sentences, tokens_to_standardize_by, options.threads)),
      dropout_{options.has_dropout ? state_dropout : 0},
      weights_("head.weights", {states_->base().width(), static_cast<std::size_t>(labels)}) {
  Floats& scale = standardization_.scale;
  simd::scale(scale.data(), scale.data(), input_scale, scale.size());
  std::vector<const Sentence*> sentences;
  sentences.reserve(corpus.sentences.size());
  for (const Sentence& sentence : corpus.sentences) sentences.push_back(&sentence);
  ThreadPool pool(options.threads);
  if (pool.size() > 1) states_->learn(sentences, &pool);  // Otherwise each batch reads its own.
}

void TrainableHead::begin(Batch batch, ThreadPool& pool) {
  std::vector<const Sentence*> sentences;
  first_rows_.assign(1, 0);
  for (const BatchItem& item : batch) {
    sentences.push_back(&corpus_->sentences[item.sentence]);
    first_rows_.push_back(first_rows_.back() + sentences.back()->size());
  }
  states_->learn(sentences, &pool);
  const std::size_t tokens = first_rows_.back();
  inputs_.resize(tokens, weights_.shape.rows);
  for (std::size_t item = 0; item < batch.size(); ++item) {
    states_->get(*sentences[item], inputs_.some_rows(first_rows_[item], sentences[item]->size()));
  }
  standardization_.apply(inputs_);
  dropout_.seed = batch[0].occasion.seed;
  dropout_.apply(inputs_);
  multiply(scores_.resize(tokens, weights_.shape.columns), inputs_, matrix_of(weights_),
           Into::replace, &pool);
}

void TrainableHead::add_scores(Batch /*batch*/, std::size_t item, Lattice& lattice) {
  const ConstMatrix scores = scores_.some_rows(first_rows_[item], lattice.tokens());
  add_matrix({lattice.node(0), scores.rows, scores.columns, lattice.stride()}, scores);
}

void TrainableHead::backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) {
  d_scores_.zeros(scores_.rows, scores_.columns);
  for (std::size_t item = 0; item < batch.size(); ++item) {
    // Smaller gradients would fill the product with subnormal floats, which are slow.
    constexpr float negligible = 1e-9F;
    const Lattice& gradient = batch[item].gradient;
    simd::drop_small(d_scores_.row(first_rows_[item]), gradient.node(0), negligible,
                     gradient.tokens() * gradient.stride());
  }
  multiply_transpose_by(d_weights_.zeros(inputs_.columns, scores_.columns), inputs_, d_scores_,
                        Into::replace, &pool);
  sink.add_dense(first, 0, d_weights_.rows, d_weights_.data, d_weights_.stride);
}

// Standardising is linear too, so it goes into the layer's weights and bias.
void TrainableHead::freeze(Encoders& frozen) const {
  const std::size_t width = weights_.shape.rows;
  const std::size_t labels = weights_.shape.columns;
  Linear head{Block("head.weights", {labels, width}), Block("head.bias", {1, labels})};
  for (std::size_t label = 0; label < labels; ++label) {
    float* weights = head.weights.row(label);
    for (std::size_t input = 0; input < width; ++input) {
      weights[input] = weights_.row(input)[label] * standardization_.scale[input];
    }
    head.bias.row(0)[label] =
        -simd::dot(weights, standardization_.mean.data(), head.weights.width());
  }
  frozen.push_back(std::make_shared<HeadEncoder>(states_, std::move(head)));
}

}  // namespace trellis
