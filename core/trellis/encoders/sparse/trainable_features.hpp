#pragma once

#include <trellis/encoders/sparse/feature_corpus.hpp>
#include <trellis/encoders/sparse/sparse_gradient.hpp>
#include <trellis/encoders/trainable.hpp>

namespace trellis {

/// A template's features, in training.
class TrainableFeatures final : public Trainable {
 public:
  struct Options {
    int min_count = 1;
    float dropout = 0;  ///< The chance that a token goes without each of its features.
  };

  /// `corpus` must outlive it. Throws, naming the template's line, if features of label pairs would
  /// take too much memory.
  TrainableFeatures(const Corpus& corpus, std::shared_ptr<const FeatureSet> features, int labels,
                    Options options);

  /// Takes over a trained table of the same template's U lines, rows that the corpus lacks
  /// included. Labels are matched by name. Call it before parameters().
  void start_from(const FeatureTable& trained, const LabelSet& trained_labels,
                  const LabelSet& labels);

  const FeatureCorpus& nodes() const { return nodes_; }

  std::vector<Parameter> parameters() override;
  void begin(Batch batch, ThreadPool& pool) override;
  void add_scores(Batch batch, std::size_t item, Lattice& lattice) override;
  void backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) override;
  void freeze(float scale, Encoders& frozen) const override;

 private:
  // One thread's part of each sentence's rows.
  struct Share {
    std::size_t shard = 0;
    std::size_t shards = 1;
    FeatureRows latest;
    std::vector<FeatureRows> kept;  // For each sentence.

    const FeatureRows& of(const FeatureRows* all, std::size_t sentence, bool keeps);
  };
  struct Shard {
    Share nodes;
    Share edges;
    SparseGradient rows;
  };

  bool has_edges() const { return !features_->edges.empty(); }
  void check_edge_memory(Block::Shape shape) const;
  const FeatureRows& node_rows(Batch batch, std::size_t item) const {
    return dropout_ > 0 ? kept_[item] : nodes_.sentences[batch[item].sentence];
  }

  const Corpus* corpus_;
  std::shared_ptr<const FeatureSet> features_;
  float dropout_;
  FeatureCorpus nodes_;
  FeatureCorpus edges_;
  std::vector<FeatureRows> kept_;  // For each item of the batch, what dropout left.
  std::vector<Shard> shards_;
};

}  // namespace trellis
