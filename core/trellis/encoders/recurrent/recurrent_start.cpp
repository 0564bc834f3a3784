// The weights that a recurrent network starts from: random, pretrained, or another model's.
#include <trellis/encoders/recurrent/recurrent_setup.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/hash.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/base/random.hpp>
#include <trellis/encoders/recurrent/recurrent_encoder.hpp>
#include <trellis/encoders/recurrent/trainable_recurrent.hpp>
#include <trellis/encoders/recurrent/word_vectors.hpp>
#include <trellis/features/feature_set.hpp>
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

  void add_pieces(const Encoder& source, std::size_t size) {
    const auto [vocabulary, vectors] = source.piece_embeddings();
    const Block reduced = principal_components(*vectors, size);
    Block& table =
        add({.kind = Embedding::Kind::pieces, .pieces = std::make_shared<WordPiece>(*vocabulary)},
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

// The network as floats, with an output for each of the new model's labels.
RecurrentNetwork carried_network(RecurrentNetwork network, const TrainingData& data) {
  for (Block* block : network.blocks()) *block = block_as_floats(*block);
  network.output.weights = data.from_init.rows(network.output.weights, network.shape.labels);
  network.output.bias = data.from_init.columns(network.output.bias);
  network.shape.labels = static_cast<std::size_t>(data.labels->size());
  network.shape.gives_states = false;
  return network;
}

}  // namespace

std::vector<Embedding> RecurrentSetup::new_embeddings(const TrainingRequest& request,
                                                      const TrainingData& data) const {
  using Kind = Embedding::Kind;
  EmbeddingMaker maker(*data.corpus, request.seed);
  if (vectors)
    maker.add_vectors(WordVectors::parse(vectors->text, vectors->name), request.min_count);
  maker.add_from_corpus({.kind = Kind::word}, word_width(), request.min_count);
  if (pieces) maker.add_pieces(*pieces, simd::padded(piece_size));
  // Clusters do as much good in the sparse features alone, and are then stored only once.
  if (request.clusters != nullptr && !(data.features && data.features->written.reads_clusters())) {
    maker.add_clusters(Clusters::parse(request.clusters->text, request.clusters->name));
  }
  maker.add_from_corpus({.kind = Kind::shape}, shape_size, 2);
  if (character_size > 0) maker.add_from_corpus({.kind = Kind::characters}, character_vector_size);
  if (data.features) {
    for (const std::size_t column : other_columns_read(data.features->written)) {
      maker.add_from_corpus({.kind = Kind::column, .column = column}, class_vector_size);
    }
  }
  return maker.take();
}

std::unique_ptr<Trainable> RecurrentSetup::start(const TrainingRequest& request,
                                                 const TrainingData& data, const Plan& plan) const {
  if (!is_main(request)) return nullptr;
  refuse_if(!has_words(*data.corpus),
            "a recurrent encoder reads words, and this corpus has none; use --encoder features");
  const TrainableRecurrent::Options options{plan.dropout, word_dropout_in(request)};
  if (request.init == nullptr) {
    std::vector<Embedding> embeddings = new_embeddings(request, data);
    RecurrentNetwork network =
        random_network({.cell = cell_kind_names.parse(request.encoder),
                        .direction = direction,
                        .layers = static_cast<std::size_t>(layers),
                        .hidden_size = simd::padded(hidden_size),
                        .character_size = simd::padded(character_size),
                        .labels = static_cast<std::size_t>(data.labels->size()),
                        .gives_states = request.gives_states},
                       embeddings, request.seed);
    return std::make_unique<TrainableRecurrent>(*data.corpus, std::move(embeddings),
                                                std::move(network), options);
  }
  const auto old = request.init->find<RecurrentEncoder>();
  std::vector<Embedding> embeddings(old->embeddings().begin(), old->embeddings().end());
  for (Embedding& embedding : embeddings) embedding.table = block_as_floats(embedding.table);
  auto tuned = std::make_unique<TrainableRecurrent>(*data.corpus, std::move(embeddings),
                                                    carried_network(old->network(), data), options);
  if (data.from_init.changes_nothing()) tuned->origin = old;
  if (!request.is_correction) return tuned;
  return std::make_unique<FrozenEncoder>(*tuned, *data.corpus, data.labels->size());
}

}  // namespace trellis
