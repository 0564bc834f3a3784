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
    float dropout = 0;         ///< The chance that a token goes without each of its features.
    FeatureTable start_nodes;  ///< Floats to go on from, if any.
    FeatureTable start_edges;
  };

  /// `corpus` must outlive it. Throws, naming the template's line, if features of label pairs would
  /// take too much memory.
  TrainableFeatures(const Corpus& corpus, std::shared_ptr<const FeatureSet> features, int labels,
                    Options options);

  /// For a correction: the weights learn as inertia.cpp says, and most slowly for the first
  /// `old_labels` labels.
  void correct_only(int old_labels);
  /// Adds a row of zeros for each feature of `old` that the corpus lacks.
  void add_rows_of(const FeatureTable& old);

  const FeatureCorpus& nodes() const { return nodes_; }

  std::vector<Parameter> parameters() override;
  void begin(Batch batch, ThreadPool& pool) override;
  void add_scores(Batch batch, std::size_t item, Lattice& lattice) override;
  void backward(Batch batch, GradientSink& sink, std::size_t first, ThreadPool& pool) override;
  void freeze(Encoders& frozen) const override;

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
    Floats part;  // Of a token's gradient.
  };

  bool has_edges() const { return !features_->edges.empty(); }
  bool has_added() const { return added_.shape.columns > 0; }
  void pass_to_nodes(const FeatureRows& nodes, const Lattice& gradient, float weight, Shard& shard,
                     GradientSink& sink, std::size_t first) const;
  void check_edge_memory(Block::Shape shape) const;
  const FeatureRows& node_rows(Batch batch, std::size_t item) const {
    return dropout_ > 0 ? kept_[item] : nodes_.sentences[batch[item].sentence];
  }

  const Corpus* corpus_;
  std::shared_ptr<const FeatureSet> features_;
  float dropout_;
  FeatureCorpus nodes_;
  FeatureCorpus edges_;
  // Under correct_only(), the further labels have node weights of their own, with the same rows.
  std::size_t old_labels_ = 0;
  Block added_;
  std::vector<float> added_magnitudes_;
  std::vector<FeatureRows> kept_;  // For each item of the batch, what dropout left.
  std::vector<Shard> shards_;
};

}  // namespace trellis
