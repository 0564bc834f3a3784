#pragma once

#include <trellis/corpus/corpus.hpp>
#include <trellis/encoders/setup.hpp>
#include <trellis/encoders/trainable.hpp>
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/encoders/transformer/transformer_gradient.hpp>

#include <memory>
#include <vector>

namespace trellis {

class TrainableBert final : public Trainable {
 public:
  TrainableBert(const TrainingData& data, const BertEncoder& start, float dropout);

  std::vector<Parameter> parameters() override;
  void begin(Batch batch, ThreadPool& pool) override;
  void add_scores(Batch batch, std::size_t item, Lattice& lattice) override;
  void backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) override;
  void freeze(Encoders& frozen) const override;

 private:
  const Corpus* corpus_;
  Subwords vocabulary_;
  Transformer network_;
  Dropout dropout_;
  PieceWindows windows_;
  TransformerTrace trace_;
  TransformerGradient gradient_;
  std::vector<std::size_t> first_words_;  // For each item of the batch: its first row of scores_.
  Buffer scores_;                         // A row for each word of the batch.
  Buffer score_gradient_;
};

}  // namespace trellis
