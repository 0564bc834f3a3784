#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/encoders/recurrent/recurrent_network.hpp>
#include <trellis/encoders/trainable.hpp>

#include <vector>

namespace trellis {

/// A recurrent network and its embeddings, in training.
class TrainableRecurrent final : public Trainable {
 public:
  struct Options {
    float dropout = 0;       ///< Of each layer's inputs, and of the last one's outputs.
    float word_dropout = 0;  ///< The chance that a word is known only by its shape and characters.
  };

  /// `corpus` must outlive it.
  TrainableRecurrent(const Corpus& corpus, std::vector<Embedding> embeddings,
                     RecurrentNetwork network, Options options);

  std::vector<Parameter> parameters() override;
  void begin(Batch batch, ThreadPool& pool) override;
  void add_scores(Batch batch, std::size_t item, Lattice& lattice) override;
  void backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) override;
  void freeze(Encoders& frozen) const override;

 private:
  // Sentences that one thread reads side by side.
  struct Shard {
    RecurrentActivations activations;
    RecurrentNetwork gradient;
    KeyIndex distinct;
    std::vector<std::uint32_t> ends;  // Of its sentences, in tokens.
    Matrix scores;
    Buffer score_gradient;
  };
  struct Place {
    std::size_t shard = 0;
    std::size_t first_row = 0;
  };

  void count_rows();
  void deal(Batch batch);
  void read(Batch batch, std::size_t index);
  void drop_words(RecurrentActivations& activations) const;
  void pass_to_embedding(std::size_t index, GradientSink& sink, std::size_t parameter);

  const Corpus* corpus_;
  std::vector<Embedding> embeddings_;
  RecurrentNetwork network_;
  Options options_;
  std::vector<std::vector<std::uint32_t>> counts_;  // Of each embedding's rows, in the corpus.
  std::vector<float> piece_rate_divisors_;  // For each word piece: what its steps are divided by.
  std::vector<Shard> shards_;
  std::size_t shards_in_use_ = 0;
  std::vector<Place> places_;  // For each item of the batch.
};

}  // namespace trellis
