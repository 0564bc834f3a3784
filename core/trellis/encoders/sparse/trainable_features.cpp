#include <trellis/encoders/sparse/trainable_features.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/random.hpp>
#include <trellis/encoders/sparse/sparse_encoder.hpp>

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
  throw Error({features_->written.name, worst.number},
              fmt::format("{} and any other B lines give {} features, each with {} x {} weights. "
                          "That needs {} MB, past the limit of {} MB; raise --min-count, read a "
                          "coarser cell such as %x[0,0|shape], or make it a U line",
                          quote(worst.source), shape.rows, shape.columns, shape.columns,
                          static_cast<std::uint64_t>(shape.bytes() / limits::mebibyte),
                          limits::edge_weight_bytes / limits::mebibyte));
}

void TrainableFeatures::start_from(const FeatureTable& trained, const LabelSet& trained_labels,
                                   const LabelSet& labels) {
  FeatureTable& table = nodes_.table;
  if (trained.index.has_short_keys()) {
    table.index = KeyIndex::of_short_keys(table.index.short_keys());
  }
  std::vector<std::uint32_t> rows;
  for (const std::uint64_t key : trained.index.keys()) {
    const std::size_t old = rows.size();
    rows.push_back(table.index.add(key));
    if (rows.back() == table.names.size() && !trained.names.empty()) {
      table.names.push_back(trained.names[old]);
    }
    // What one pruning has kept should outlast the next.
    constexpr float usage_if_pruned = 1000;
    table.usage.resize(table.index.size());
    table.usage[rows.back()] += trained.usage.empty() ? usage_if_pruned : trained.usage[old];
  }
  if (trained.names.empty()) table.names.clear();
  if (!nodes_.magnitudes.empty()) nodes_.magnitudes.resize(table.index.size(), 1);

  table.weights = Block(table.weights.name, {table.index.size(), table.weights.shape.columns});
  for (int label = 0; label < labels.size(); ++label) {
    const int old_label = trained_labels.find(labels.name(label));
    for (std::size_t old = 0; old < rows.size() && old_label != LabelSet::missing; ++old) {
      table.weights.row(rows[old])[label] = trained.weights.at(old, old_label) / (1 - dropout_);
    }
  }
}

std::vector<Parameter> TrainableFeatures::parameters() {
  std::vector<Parameter> list{{&nodes_.table.weights, nodes_.magnitudes}};
  if (has_edges()) list.push_back({&edges_.table.weights, edges_.magnitudes});
  return list;
}

void TrainableFeatures::begin(Batch batch, ThreadPool& pool) {
  kept_.resize(std::max(kept_.size(), batch.size()));
  // Every shard walks every token, so more than a few gain nothing.
  constexpr std::size_t most_shards = 8;
  const std::size_t count = std::min(pool.size(), most_shards);
  while (shards_.size() < count) {
    const Share share{.shard = shards_.size(), .shards = count};
    shards_.push_back({.nodes = share, .edges = share});
  }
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

const FeatureRows& TrainableFeatures::Share::of(const FeatureRows* all, std::size_t sentence,
                                                bool keeps) {
  if (shards == 1) return *all;
  if (keeps && kept.size() <= sentence) kept.resize(sentence + 1);
  FeatureRows& own = keeps ? kept[sentence] : latest;
  if (keeps && !own.ends.empty()) return own;
  map_features(*all, latest, [this](std::uint32_t row, auto... /*place*/) {
    // Neighbouring rows share cache lines, so they go to the same shard.
    constexpr std::uint32_t run = 64;
    const std::uint64_t spread = static_cast<std::uint32_t>(row / run * 0x9e3779b9U);
    return (spread * shards) >> 32 == shard ? row : KeyIndex::missing;
  });
  return own = latest;
}

// Threads share the work by rows, so that every row takes its terms in the same order however many
// threads there are.
void TrainableFeatures::backward(Batch batch, GradientSink& sink, std::size_t first,
                                 ThreadPool& pool) {
  // A run that needs exact gradients makes a hundred passes, so it pays to find each share once.
  const bool keeps = sink.is_exact() && dropout_ == 0;
  pool.run(shards_.size(), [&](std::size_t index, std::size_t /*thread*/) {
    Shard& shard = shards_[index];
    for (std::size_t item = 0; item < batch.size(); ++item) {
      const Lattice& gradient = batch[item].gradient;
      const std::size_t sentence = batch[item].sentence;
      const float weight = corpus_->sentences[sentence].weight;
      // Another core may have made this, and hold it in its own cache.
      if (shards_.size() > 1) {
        prefetch_all(
            std::as_bytes(std::span(gradient.node(0), gradient.tokens() * gradient.stride())));
      }
      const FeatureRows& nodes = shard.nodes.of(&node_rows(batch, item), sentence, keeps);
      sink.prefetch(first, nodes.ids);
      shard.rows.aim({&sink, first, gradient.stride()});
      for (int token = 0; token < gradient.tokens(); ++token) {
        shard.rows.add(nodes, token, gradient.node(token), weight);
      }
      if (!has_edges()) continue;
      const FeatureRows& edges = shard.edges.of(&edges_.sentences[sentence], sentence, keeps);
      shard.rows.aim({&sink, first + 1, gradient.matrix_size()});
      for (int token = 1; token < gradient.tokens(); ++token) {
        shard.rows.add(edges, token, gradient.pair(token), weight);
      }
    }
  });
}

void TrainableFeatures::freeze(float scale, Encoders& frozen) const {
  const auto copy = [](const FeatureTable& table, float factor) {
    FeatureTable used = table.select(table.rows_in_use());
    used.weights.scale(factor);
    return used;
  };
  // With all its features a token would score more than it ever did under dropout.
  frozen.push_back(std::make_shared<SparseEncoder>(
      features_, copy(nodes_.table, scale * (1 - dropout_)), copy(edges_.table, scale)));
}

}  // namespace trellis
