#include <trellis/encoders/recurrent/recurrent_encoder.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/encoders/batch_workspace.hpp>
#include <trellis/neural/subwords/word_piece_storage.hpp>

#include <algorithm>
#include <utility>

namespace trellis {
namespace {

// Keeps the first layer's projection of each word that it meets, so that most tokens cost only the
// recurrent product. A full cache is emptied: the frequent words are back within a few sentences.
class RecurrentWorkspace final : public BatchWorkspace {
 public:
  explicit RecurrentWorkspace(const RecurrentEncoder& encoder)
      : embeddings_(encoder.embeddings()),
        network_(&encoder.network()),
        width_(network_->layers[0].input.outputs()),
        activations_(network_->layers.size(), false) {
    projections_.reserve(cache_bytes / sizeof(float));  // No page is touched until it is needed.
  }

 private:
  static constexpr std::size_t cache_bytes = 16 * limits::mebibyte;
  static constexpr std::size_t words_at_once = 128;

  ConstMatrix score_batch(std::span<const Sentence> batch) override {
    ends_.clear();
    std::uint32_t tokens = 0;
    for (const Sentence& sentence : batch) ends_.push_back(tokens += sentence.size());
    check_lattice_size(static_cast<int>(tokens),
                       network_->layers.size() * network_->layers[0].shape.outputs(),
                       "recurrent units");
    if ((known_.size() + tokens) * width_ * sizeof(float) > cache_bytes) known_.clear();
    activations_.sources.clear();
    for (const Sentence& sentence : batch) find_words(sentence);
    read_new_words();
    activations_.sentences.assign(ends_);
    return network_->read_sentences(cache(), activations_);
  }

  Matrix cache() { return matrix_in(projections_, known_.size(), width_); }

  void find_words(const Sentence& sentence) {
    for (std::size_t token = 0; token < sentence.size(); ++token) {
      const std::uint32_t next = known_.size();
      activations_.sources.push_back(known_.add(WordRows::key_of(embeddings_, sentence, token)));
      if (known_.size() > next) activations_.words.add(embeddings_, sentence, token);
      if (activations_.words.size() == words_at_once) read_new_words();
    }
  }

  void read_new_words() {
    const std::size_t count = activations_.words.size();
    if (count == 0) return;
    network_->read_words(embeddings_, activations_,
                         cache().some_rows(known_.size() - count, count));
    activations_.words.clear();
  }

  std::span<const Embedding> embeddings_;
  const RecurrentNetwork* network_;
  std::size_t width_;
  RecurrentActivations activations_;
  std::vector<std::uint32_t> ends_;
  KeyIndex known_;
  Floats projections_;  // [known_.size()][width_]
};

void expect_network(bool holds) {
  if (!holds) throw Error("its recurrent network has a shape that cannot be");
}

bool is_layer_size(std::size_t size) {
  return size > 0 && size <= limits::recurrent_size && size % simd::lanes == 0;
}

void put_sizes(ArchiveWriter& archive, const std::string& name,
               std::initializer_list<std::size_t> sizes) {
  archive.put_integers(name + ".shape", std::vector<std::uint32_t>(sizes.begin(), sizes.end()));
}

void save_embedding(const Embedding& embedding, ArchiveWriter& archive) {
  const std::string& name = embedding.table.name;
  const Block::Shape shape = embedding.table.shape;
  put_sizes(
      archive, name,
      {static_cast<std::size_t>(embedding.kind), embedding.column, shape.rows, shape.columns});
  archive.put_block(embedding.table);
  if (embedding.pieces) return put_word_piece(archive, name + ".pieces", *embedding.pieces);
  archive.put_keys(name + ".keys", embedding.keys);
  if (embedding.kind == Embedding::Kind::cluster) {
    archive.put_integers(name + ".rows", embedding.cluster_rows);
  }
}

Embedding load_embedding(ArchiveReader& archive, const std::string& name) {
  const auto numbers = archive.get_integers(name + ".shape", 4, UINT32_MAX);
  const Block::Shape shape{numbers[2], numbers[3]};
  expect_network(numbers[0] < embedding_kind_names.names.size() && shape.rows > 0 &&
                 is_layer_size(shape.columns));
  Embedding embedding{.kind = static_cast<Embedding::Kind>(numbers[0]),
                      .column = numbers[1],
                      .table = archive.get_block(name, shape)};
  if (embedding.kind == Embedding::Kind::pieces) {
    embedding.pieces = std::make_shared<WordPiece>(get_word_piece(archive, name + ".pieces"));
    expect_network(embedding.pieces->pieces().size() < shape.rows);
    return embedding;
  }
  embedding.keys = archive.get_keys(name + ".keys");
  if (embedding.kind == Embedding::Kind::cluster) {
    embedding.cluster_rows =
        archive.get_integers(name + ".rows", embedding.keys.size(), shape.rows);
  } else {
    expect_network(embedding.keys.size() < shape.rows);
  }
  return embedding;
}

}  // namespace

RecurrentEncoder::RecurrentEncoder(std::vector<Embedding> embeddings, RecurrentNetwork network)
    : embeddings_(std::move(embeddings)), network_(std::move(network)) {
  network_.pack();
}

std::string RecurrentEncoder::table_name(std::size_t index) {
  return fmt::format("recurrent.embedding{}", index);
}

std::unique_ptr<Encoder::Workspace> RecurrentEncoder::make_workspace() const {
  if (network_.shape.gives_states) throw Error("this model has no labels; it is for train --base");
  return std::make_unique<RecurrentWorkspace>(*this);
}

Settings RecurrentEncoder::save(ArchiveWriter& archive) const {
  const RecurrentNetwork::Shape& shape = network_.shape;
  put_sizes(archive, "recurrent",
            {shape.layers, shape.hidden_size, shape.character_size, embeddings_.size()});
  if (shape.gives_states) put_sizes(archive, "recurrent.states", {shape.labels});
  for (const Embedding& embedding : embeddings_) save_embedding(embedding, archive);
  RecurrentNetwork copy = network_;
  for (const Block* block : copy.blocks()) archive.put_block(*block);
  return {{"cell", std::string(cell_kind_names[shape.cell])},
          {"direction", std::string(direction_names[shape.direction])}};
}

std::shared_ptr<const Encoder> RecurrentEncoder::load(ArchiveReader& archive,
                                                      const Settings& settings, int labels) {
  const auto numbers = archive.get_integers("recurrent.shape", 4, limits::recurrent_size + 1);
  RecurrentNetwork::Shape shape{.cell = cell_kind_names.parse(setting(settings, "cell")),
                                .direction = direction_names.parse(setting(settings, "direction")),
                                .layers = numbers[0],
                                .hidden_size = numbers[1],
                                .character_size = numbers[2],
                                .labels = static_cast<std::size_t>(labels)};
  shape.gives_states = archive.has("recurrent.states.shape");
  if (shape.gives_states) {
    shape.labels = archive.get_integers("recurrent.states.shape", 1, limits::labels + 1)[0];
    expect_network(shape.labels > 0);
  }
  const std::size_t count = numbers[3];
  expect_network(shape.layers > 0 && shape.layers <= limits::recurrent_layers &&
                 is_layer_size(shape.hidden_size) && count > 0 && count <= limits::embeddings);
  std::vector<Embedding> embeddings(count);
  for (std::size_t index = 0; index < count; ++index) {
    embeddings[index] = load_embedding(archive, table_name(index));
  }
  const auto character_tables =
      std::ranges::count(embeddings, Embedding::Kind::characters, &Embedding::kind);
  expect_network(character_tables == 0 ||
                 (character_tables == 1 && is_layer_size(shape.character_size)));

  RecurrentNetwork network(shape, embeddings, [&](const std::string& block, Block::Shape size) {
    return archive.get_block(block, size);
  });
  return std::make_shared<RecurrentEncoder>(std::move(embeddings), std::move(network));
}

std::shared_ptr<const Encoder> RecurrentEncoder::compressed(const Pruning& /*pruning*/) const {
  if (network_.output.weights.is_quantized()) return nullptr;
  std::vector<Embedding> embeddings = embeddings_;
  for (Embedding& embedding : embeddings) {
    if (!embedding.table.is_quantized()) embedding.table = embedding.table.quantized(true);
  }
  RecurrentNetwork network = network_;
  for (Block* block : network.blocks()) {
    if (block->is_quantized() || block->name.ends_with(".bias")) continue;
    // The output layer takes little time, and its errors would go straight into the scores.
    const bool is_output = block == &network.output.weights;
    *block = is_output ? block->quantized(true) : quantize_for_products(*block);
  }
  return std::make_shared<RecurrentEncoder>(std::move(embeddings), std::move(network));
}

}  // namespace trellis
