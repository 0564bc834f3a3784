#include <trellis/encoders/recurrent/recurrent_start.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/random.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>
#include <trellis/encoders/recurrent/recurrent_plan.hpp>
#include <trellis/encoders/recurrent/word_vectors.hpp>
#include <trellis/encoders/transformer/bert_encoder.hpp>
#include <trellis/features/lexicon.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace trellis {
namespace {

constexpr std::size_t character_vector_size = 24;
constexpr std::size_t class_vector_size = 32;  // For a cluster, or a column's text.
// Root mean squares. A random vector is faint, since a rare word gets few steps to correct it.
constexpr float random_vector_spread = 0.1F;
constexpr float pretrained_vector_spread = 0.4F;

Block random_block(const std::string& name, Block::Shape shape, float spread, std::uint64_t seed) {
  Block block(name, shape);
  const std::uint64_t stream = hash_combine(seed, hash_bytes(name));
  for (std::size_t index = 0; index < block.values.size(); ++index) {
    block.values[index] = spread * std::sqrt(12.0F) * (unit_hash(stream, index) - 0.5F);
  }
  return block;
}

// Builds a network's embeddings one after another.
class EmbeddingMaker {
 public:
  EmbeddingMaker(const Corpus& corpus, std::uint64_t seed) : corpus_(&corpus), seed_(seed) {}

  std::vector<Embedding> take() { return std::move(embeddings_); }

  // With a row for each key that the corpus has `min_count` times.
  void add_from_corpus(Embedding embedding, std::size_t size, int min_count = 1) {
    if (size == 0) return;
    embedding.keys = KeyIndex::of_short_keys(frequent_keys(embedding, min_count).short_keys());
    const std::size_t rows = embedding.keys.size();
    add(std::move(embedding), rows, size);
  }

  // Of words that differ only in case the first wins, which in these files is the most frequent.
  void add_vectors(const WordVectors& vectors, int min_count) {
    Embedding embedding{.kind = Embedding::Kind::word};
    KeyIndex keys = frequent_keys(embedding, min_count);
    const Sentence listed{.columns = {vectors.words}};
    std::vector<std::uint32_t> rows(listed.size());
    for (std::size_t word = 0; word < listed.size(); ++word) {
      rows[word] = keys.add(embedding.keys_of(listed, word, forms_)[0]) + 1;
    }
    embedding.keys = KeyIndex::of_short_keys(keys.short_keys());
    Block& table = add(std::move(embedding), keys.size(), vectors.size);

    double squares = 0;
    for (const double value : vectors.values) squares += value * value;
    const double spread = std::sqrt(squares / static_cast<double>(vectors.values.size()));
    const auto scale = static_cast<float>(pretrained_vector_spread / std::max(spread, 1e-20));
    for (std::size_t word = rows.size(); word-- > 0;) {
      for (std::size_t column = 0; column < vectors.size; ++column) {
        table.row(rows[word])[column] = scale * vectors.values[word * vectors.size + column];
      }
    }
  }

  void add_pieces(const BertEncoder& bert, std::size_t size) {
    if (size == 0) return;
    const Block reduced = principal_components(bert.network().piece_embeddings, size);
    Block& table = add(
        {.kind = Embedding::Kind::pieces, .pieces = std::make_shared<WordPiece>(bert.word_piece())},
        reduced.shape.rows, size);
    simd::scale(table.row(1), reduced.row(0), pretrained_vector_spread, reduced.values.size());
  }

  void add_clusters(Clusters clusters) {
    for (std::uint32_t& cluster : clusters.cluster_of) ++cluster;
    add({.kind = Embedding::Kind::cluster,
         .keys = std::move(clusters.words),
         .cluster_rows = std::move(clusters.cluster_of)},
        clusters.names.size(), class_vector_size);
  }

 private:
  KeyIndex frequent_keys(const Embedding& embedding, int min_count) {
    KeyIndex seen;
    KeyIndex frequent;
    std::vector<std::int64_t> counts;
    for (const Sentence& sentence : corpus_->sentences) {
      for (std::size_t token = 0; token < sentence.size(); ++token) {
        for (const std::uint64_t key : embedding.keys_of(sentence, token, forms_)) {
          const std::uint32_t number = seen.add(key);
          counts.resize(seen.size());
          if (++counts[number] == min_count) frequent.add(key);
        }
      }
    }
    return frequent;
  }

  Block& add(Embedding embedding, std::size_t known_rows, std::size_t size) {
    if (embeddings_.size() == limits::embeddings) {
      throw Error(fmt::format(
          "a recurrent encoder takes at most {} inputs; read fewer columns in the template",
          limits::embeddings));
    }
    embedding.table =
        random_block(RecurrentEncoder::table_name(embeddings_.size()),
                     {known_rows + 1, simd::padded(size)}, random_vector_spread, seed_);
    return embeddings_.emplace_back(std::move(embedding)).table;
  }

  const Corpus* corpus_;
  std::uint64_t seed_;
  Embedding::Forms forms_;
  std::vector<Embedding> embeddings_;
};

std::set<std::size_t> other_columns_read(const Template& features) {
  std::set<std::size_t> columns;
  for (const auto* lines : {&features.nodes, &features.edges}) {
    for (const TemplateLine& line : *lines) {
      for (const Cell& cell : line.cells) {
        if (cell.kind == Cell::Kind::text && cell.column > 0) columns.insert(cell.column);
      }
    }
  }
  return columns;
}

std::vector<Embedding> starting_embeddings(const Corpus& corpus, const TrainOptions& options,
                                           const RecurrentPlan& plan, const Template* features) {
  using Kind = Embedding::Kind;
  EmbeddingMaker maker(corpus, options.seed);
  if (const auto& file = options.recurrent.vectors) {
    maker.add_vectors(WordVectors::parse(file->text, file->name), options.min_count);
  }
  maker.add_from_corpus({.kind = Kind::word}, plan.word_size, options.min_count);
  if (const auto& bert = options.recurrent.pieces) {
    maker.add_pieces(*bert->find_encoder<BertEncoder>(), plan.piece_size);
  }
  // Clusters do as much good in the sparse features alone, and are then stored only once.
  if (const auto& file = options.clusters;
      file && !(features != nullptr && features->reads_clusters())) {
    maker.add_clusters(Clusters::parse(file->text, file->name));
  }
  maker.add_from_corpus({.kind = Kind::shape}, plan.shape_size, 2);
  if (plan.shape.character_size > 0) {
    maker.add_from_corpus({.kind = Kind::characters}, character_vector_size);
  }
  if (features != nullptr) {
    for (const std::size_t column : other_columns_read(*features)) {
      maker.add_from_corpus({.kind = Kind::column, .column = column}, class_vector_size);
    }
  }
  return maker.take();
}

// An LSTM that starts out keeping its memory learns sooner (Jozefowicz et al. 2015).
void open_forget_gates(RecurrentLayer& layer) {
  const RecurrentLayer::Shape& shape = layer.shape;
  for (std::size_t side = 0; shape.cell == CellKind::lstm && side < shape.directions(); ++side) {
    std::fill_n(layer.input.bias.row(0) + side * shape.sums() + shape.size, shape.size, 1.0F);
  }
}

RecurrentNetwork random_network(const RecurrentNetwork::Shape& sizes,
                                std::span<const Embedding> embeddings, std::uint64_t seed) {
  RecurrentNetwork network(sizes, embeddings, [seed](const std::string& name, Block::Shape shape) {
    if (name.ends_with(".bias")) return Block(name, shape);
    return random_block(name, shape, 0.6F / std::sqrt(static_cast<float>(shape.columns)), seed);
  });
  if (network.character_lstm) open_forget_gates(*network.character_lstm);
  std::ranges::for_each(network.layers, open_forget_gates);
  return network;
}

// The model's network as floats. A label that it lacks starts from zeros.
RecurrentNetwork network_for_labels(const Model& model, const LabelSet& labels) {
  RecurrentNetwork network = model.find_encoder<RecurrentEncoder>()->network();
  for (Block* block : network.blocks()) *block = block_as_floats(*block);
  network.shape.labels = static_cast<std::size_t>(labels.size());
  Linear& output = network.output;
  const Block weights = std::exchange(
      output.weights, {output.weights.name, {network.shape.labels, output.weights.shape.columns}});
  const Block bias = std::exchange(output.bias, {output.bias.name, {1, network.shape.labels}});
  for (int label = 0; label < labels.size(); ++label) {
    const int old = model.labels.find(labels.name(label));
    if (old == LabelSet::missing) continue;
    std::copy_n(weights.row(old), weights.width(), output.weights.row(label));
    output.bias.row(0)[label] = bias.row(0)[old];
  }
  return network;
}

}  // namespace

std::unique_ptr<TrainableRecurrent> start_recurrent(const Corpus& corpus, const LabelSet& labels,
                                                    const TrainOptions& options, const Plan& plan,
                                                    const Template* features) {
  const auto has_words = [](const Sentence& sentence) { return sentence.words().bytes() > 0; };
  if (std::ranges::none_of(corpus.sentences, has_words)) {
    throw Error(
        "a recurrent encoder reads words, and this corpus has none; use --encoder features");
  }
  RecurrentPlan sizes(options);
  sizes.shape.labels = static_cast<std::size_t>(labels.size());
  std::vector<Embedding> embeddings;
  if (options.init) {
    const auto known = options.init->find_encoder<RecurrentEncoder>()->embeddings();
    embeddings.assign(known.begin(), known.end());
    for (Embedding& embedding : embeddings) embedding.table = block_as_floats(embedding.table);
  } else {
    embeddings = starting_embeddings(corpus, options, sizes, features);
  }
  RecurrentNetwork network = options.init ? network_for_labels(*options.init, labels)
                                          : random_network(sizes.shape, embeddings, options.seed);
  return std::make_unique<TrainableRecurrent>(
      corpus, std::move(embeddings), std::move(network),
      TrainableRecurrent::Options{plan.dropout, sizes.word_dropout});
}

}  // namespace trellis
