#include <trellis/encoders/sparse/trainable_features.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/random.hpp>
#include <trellis/encoders/going_on.hpp>
#include <trellis/encoders/sparse/inertia.hpp>
#include <trellis/encoders/sparse/sparse_encoder.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace trellis {

TrainableFeatures::TrainableFeatures(const Corpus& corpus,
                                     std::shared_ptr<const FeatureSet> features, int labels,
                                     Options options)
    : corpus_(&corpus), features_(std::move(features)), dropout_(options.dropout) {
  const auto columns = static_cast<std::size_t>(labels);
  if (has_edges()) {
    edges_ = FeatureCorpus::extract(corpus, *features_, features_->edges, options.min_count,
                                    std::move(options.start_edges));
    const Block::Shape shape{edges_.table.index.size(), columns, columns};
    check_edge_memory(shape);
    edges_.table.weights = Block(SparseEncoder::edge_block, shape);
  }
  nodes_ = FeatureCorpus::extract(corpus, *features_, features_->nodes, options.min_count,
                                  std::move(options.start_nodes));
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

void TrainableFeatures::correct_only(int old_labels) {
  old_labels_ = old_labels;
  const Block::Shape shape = nodes_.table.weights.shape;
  if (old_labels_ < shape.columns) added_ = Block("features.added", shape);
  added_magnitudes_ = nodes_.magnitudes;
  const Caution caution(*corpus_);
  if (has_added()) {
    slow_general_features(*corpus_, *features_, features_->nodes, nodes_, caution.of_new_labels,
                          added_magnitudes_);
  }
  slow_general_features(*corpus_, *features_, features_->nodes, nodes_, caution.of_old_labels,
                        nodes_.magnitudes);
  slow_general_features(*corpus_, *features_, features_->edges, edges_, caution.of_old_labels,
                        edges_.magnitudes);
}

void TrainableFeatures::add_rows_of(const FeatureTable& old) {
  FeatureTable& table = nodes_.table;
  if (old.index.has_short_keys()) table.index = KeyIndex::of_short_keys(table.index.short_keys());
  for (const std::uint64_t key : old.index.keys()) table.index.add(key);
  table.names.clear();
  table.usage.clear();
  if (!nodes_.magnitudes.empty()) nodes_.magnitudes.resize(table.index.size(), 1);
  table.weights = Block(table.weights.name, {table.index.size(), table.weights.shape.columns});
}

std::vector<Parameter> TrainableFeatures::parameters() {
  std::vector<Parameter> list{{&nodes_.table.weights, nodes_.magnitudes}};
  if (has_added()) list.push_back({&added_, added_magnitudes_});
  if (has_edges()) list.push_back({&edges_.table.weights, edges_.magnitudes});
  return list;
}

void TrainableFeatures::begin(Batch batch, ThreadPool& pool) {
  kept_.resize(std::max(kept_.size(), batch.size()));
  // A shuffled sentence is in no cache. Asking for the whole batch lets the waits overlap.
  constexpr std::size_t most_asked = 8;
  for (const BatchItem& item : batch.first(std::min(batch.size(), most_asked))) {
    const FeatureRows& rows = nodes_.sentences[item.sentence];
    prefetch_all(std::as_bytes(std::span(rows.ids)));
    prefetch_all(std::as_bytes(std::span(rows.ends)));
    prefetch_line(&corpus_->sentences[item.sentence].weight);
  }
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
  for (int token = 0; has_added() && token < lattice.tokens(); ++token) {
    added_.add_rows(lattice.node(token), rows.ids_of(token), rows.values_of(token));
  }
  if (!nodes_.start_rows.empty()) nodes_.start.add_to_nodes(nodes_.start_rows[sentence], lattice);
  if (!edges_.start_rows.empty()) edges_.start.add_to_edges(edges_.start_rows[sentence], lattice);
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

void TrainableFeatures::pass_to_nodes(const FeatureRows& nodes, const Lattice& gradient,
                                      float weight, Shard& shard, GradientSink& sink,
                                      std::size_t first) const {
  shard.rows.aim({&sink, first, gradient.stride()});
  for (int token = 0; token < gradient.tokens() && !has_added(); ++token) {
    shard.rows.add(nodes, token, gradient.node(token), weight);
  }
  if (!has_added()) return;
  const std::array<std::size_t, 3> bounds{0, old_labels_, gradient.stride()};
  for (const std::size_t block : {0, 1}) {
    shard.rows.aim({&sink, first + block, gradient.stride()});
    shard.part.assign(gradient.stride(), 0.0F);
    for (int token = 0; token < gradient.tokens(); ++token) {
      const float* row = gradient.node(token);
      std::copy(row + bounds[block], row + bounds[block + 1], &shard.part[bounds[block]]);
      shard.rows.add(nodes, token, shard.part.data(), weight);
    }
  }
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
      pass_to_nodes(nodes, gradient, weight, shard, sink, first);
      if (!has_edges()) continue;
      const FeatureRows& edges = shard.edges.of(&edges_.sentences[sentence], sentence, keeps);
      shard.rows.aim({&sink, first + (has_added() ? 2 : 1), gradient.matrix_size()});
      for (int token = 1; token < gradient.tokens(); ++token) {
        shard.rows.add(edges, token, gradient.pair(token), weight);
      }
    }
  });
}

void TrainableFeatures::freeze(Encoders& frozen) const {
  // With all its features a token would score more than it ever did under dropout.
  frozen.push_back(std::make_shared<SparseEncoder>(features_, nodes_.finished(1 - dropout_, added_),
                                                   edges_.finished(1)));
}

}  // namespace trellis
