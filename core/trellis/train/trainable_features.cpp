#include <trellis/train/trainable_features.hpp>

#include <trellis/base/limits.hpp>
#include <trellis/base/random.hpp>
#include <trellis/model/sparse_encoder.hpp>

#include <algorithm>
#include <utility>

namespace trellis {

TrainableFeatures::TrainableFeatures(const Corpus& corpus,
                                     std::shared_ptr<const FeatureSet> features, int labels,
                                     Options options)
    : corpus_(&corpus), features_(std::move(features)), dropout_(options.dropout) {
  const auto columns = static_cast<std::size_t>(labels);
  if (has_edges()) {
    edges_ = FeatureCorpus::extract(corpus, *features_, features_->edges, options.min_count);
    const Block::Shape shape{edges_.table.index.size(), columns, columns};
    check_edge_memory(shape);
    edges_.table.weights = Block(SparseEncoder::edge_block, shape);
  }
  nodes_ = FeatureCorpus::extract(corpus, *features_, features_->nodes, options.min_count);
  nodes_.table.weights = Block(SparseEncoder::node_block, {nodes_.table.index.size(), columns});
}

void TrainableFeatures::check_edge_memory(Block::Shape shape) const {
  if (shape.bytes() <= limits::edge_weight_bytes) return;
  const auto features_from = [this](const FeatureSet::Line& line) {
    return FeatureCorpus::extract(*corpus_, *features_, {line}, 1).table.index.size();
  };
  const TemplateLine& worst =
      *std::ranges::max_element(features_->edges, {}, features_from)->written;
  throw Error(
      {features_->written.name, worst.number},
      concat(quote(worst.source), " and any other B lines give ", shape.rows,
             " features, each with ", shape.columns, " x ", shape.columns, " weights. That needs ",
             static_cast<std::uint64_t>(shape.bytes() / limits::mebibyte),
             " MB, past the limit of ", limits::edge_weight_bytes / limits::mebibyte,
             " MB; raise --min-count, read a coarser cell such as %x[0,0|shape], or make it a U "
             "line"));
}

std::vector<Parameter> TrainableFeatures::parameters() {
  std::vector<Parameter> list{{&nodes_.table.weights, nodes_.magnitudes}};
  if (has_edges()) list.push_back({&edges_.table.weights, edges_.magnitudes});
  return list;
}

void TrainableFeatures::begin(Batch batch, ThreadPool& pool) {
  kept_.resize(std::max(kept_.size(), batch.size()));
  shards_.resize(pool.size());
}

void TrainableFeatures::add_scores(Batch batch, std::size_t item, Lattice& lattice) {
  const std::size_t sentence = batch[item].sentence;
  if (dropout_ > 0) {
    const std::uint64_t seed = ~batch[item].occasion.seed;
    map_features(nodes_.sentences[sentence], kept_[item],
                 [&](std::uint32_t row, std::size_t /*token*/, std::uint32_t index) {
                   return unit_hash(seed, index) < dropout_ ? KeyIndex::missing : row;
                 });
  }
  const FeatureRows& rows = node_rows(batch, item);
  nodes_.table.prefetch(rows);
  nodes_.table.add_to_nodes(rows, lattice);
  if (has_edges()) edges_.table.add_to_edges(edges_.sentences[sentence], lattice);
}

void TrainableFeatures::backward(Batch batch, GradientSink& sink, std::size_t first,
                                 ThreadPool& pool) {
  pool.run(shards_.size(), [&](std::size_t shard, std::size_t /*thread*/) {
    SparseGradient& rows = shards_[shard];
    for (std::size_t item = 0; item < batch.size(); ++item) {
      const Lattice& gradient = batch[item].gradient;
      const std::size_t sentence = batch[item].sentence;
      const float weight = corpus_->sentences[sentence].weight;
      rows.aim({&sink, first, gradient.stride(), shard, shards_.size()});
      for (int token = 0; token < gradient.tokens(); ++token) {
        rows.add(node_rows(batch, item), token, gradient.node(token), weight);
      }
      rows.aim({&sink, first + 1, gradient.matrix_size(), shard, shards_.size()});
      for (int token = 1; has_edges() && token < gradient.tokens(); ++token) {
        rows.add(edges_.sentences[sentence], token, gradient.pair(token), weight);
      }
    }
  });
}

std::shared_ptr<const Encoder> TrainableFeatures::freeze(float scale) const {
  const auto frozen = [](const FeatureTable& table, float factor) {
    FeatureTable used = table.select(table.rows_in_use());
    used.weights.scale(factor);
    return used;
  };
  // With all its features a token would score more than it ever did under dropout.
  return std::make_shared<SparseEncoder>(features_, frozen(nodes_.table, scale * (1 - dropout_)),
                                         frozen(edges_.table, scale));
}

}  // namespace trellis
