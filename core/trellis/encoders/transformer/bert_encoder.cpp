#include <trellis/encoders/transformer/bert_encoder.hpp>

#include <trellis/base/format.hpp>
#include <trellis/base/limits.hpp>
#include <trellis/encoders/batch_workspace.hpp>
#include <trellis/neural/subwords/subwords_storage.hpp>

#include <array>
#include <cmath>
#include <utility>

namespace trellis {
namespace {

constexpr std::array saved_transformer_sizes{
    &TransformerShape::pieces,      &TransformerShape::positions, &TransformerShape::width,
    &TransformerShape::inner_width, &TransformerShape::heads,     &TransformerShape::layers,
    &TransformerShape::labels};

class BertWorkspace final : public BatchWorkspace {
 public:
  explicit BertWorkspace(const BertEncoder& encoder)
      : network_(&encoder.network()), windows_(encoder.vocabulary(), network_->shape.positions) {}

 private:
  ConstMatrix score_batch(std::span<const Sentence> batch) override {
    windows_.clear();
    std::size_t tokens = 0;
    for (const Sentence& sentence : batch) {
      windows_.add_sentence(sentence.words());
      tokens += sentence.size();
    }
    scores_.zeros(tokens, network_->shape.labels);
    for (std::size_t index = 0; index < windows_.group_count(); ++index) {
      const PieceWindows::Group group = windows_.group(index);
      network_->forward(group, trace_);
      for (const PieceWindows::Word& word : group.words) {
        add_scores(trace_.scores.row(word.row), scores_.row(first_row(word.sentence) + word.token));
      }
    }
    return scores_;
  }

  // Weights that are each moderate can still multiply up past what a decoder can sum.
  void add_scores(const float* scores, float* node) const {
    constexpr float greatest_score = 1e12F;
    for (std::size_t label = 0; label < network_->shape.labels; ++label) {
      if (!(std::abs(scores[label]) < greatest_score)) {
        throw Error(
            "the model's scores overflow, so its weights are damaged; import or train it again");
      }
      node[label] += scores[label];
    }
  }

  const Transformer* network_;
  PieceWindows windows_;
  TransformerTrace trace_{1};
  Buffer scores_;
};

}  // namespace

BertEncoder::BertEncoder(Subwords vocabulary, Transformer network)
    : vocabulary_(std::move(vocabulary)), network_(std::move(network)) {
  if (vocabulary_.size() > network_.shape.pieces) {
    throw Error(fmt::format("its vocabulary has {} pieces, but only {} have embeddings",
                            vocabulary_.size(), network_.shape.pieces));
  }
  network_.pack();
}

std::shared_ptr<const Encoder> BertEncoder::load(ArchiveReader& archive,
                                                 const Settings& /*settings*/, int labels) {
  TransformerShape shape{.epsilon = archive.get_floats("bert.epsilon", 1)[0]};
  const auto sizes = archive.get_integers("bert.sizes", saved_transformer_sizes.size(), UINT32_MAX);
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    shape.*saved_transformer_sizes[index] = sizes[index];
  }
  if (archive.has("bert.pooled_layers")) {
    shape.pooled_layers = archive.get_integers("bert.pooled_layers", 1, UINT32_MAX)[0];
  }
  if (shape.labels != 0 && std::cmp_not_equal(shape.labels, labels)) {
    throw Error("its classifier does not fit its labels");
  }

  // These weights are dense, so a small file has no business to claim many of them.
  double spare_weights = limits::mebibyte;
  for (const auto& entry : archive.file().tensors) {
    spare_weights += 2.0 * static_cast<double>(entry.second.bytes.size());
  }
  Transformer network(shape, [&](const std::string& block, Block::Shape block_shape) {
    spare_weights -= block_shape.bytes(1);
    if (spare_weights < 0) throw Error("it claims more weights than it holds");
    return archive.get_block(block, block_shape);
  });
  return std::make_shared<BertEncoder>(get_subwords(archive, "bert"), std::move(network));
}

std::unique_ptr<Encoder::Workspace> BertEncoder::make_workspace() const {
  if (network_.shape.labels == 0) {
    throw Error(
        "this BERT has not learned any labels yet; teach it yours with `trellis train FILE "
        "--encoder bert --init MODEL`");
  }
  return std::make_unique<BertWorkspace>(*this);
}

// The other algorithms would have to be linked wherever a recurrent encoder is.
std::pair<const WordPiece*, const Block*> BertEncoder::piece_embeddings() const {
  const auto* word_piece = std::get_if<WordPiece>(&vocabulary_.algorithm());
  return {word_piece, word_piece != nullptr ? &network_.piece_embeddings : nullptr};
}

Settings BertEncoder::save(ArchiveWriter& archive) const {
  std::vector<std::uint32_t> sizes;
  sizes.reserve(saved_transformer_sizes.size());
  for (const auto size : saved_transformer_sizes) {
    sizes.push_back(static_cast<std::uint32_t>(network_.shape.*size));
  }
  archive.put_integers("bert.sizes", sizes);
  if (const auto pooled = static_cast<std::uint32_t>(network_.shape.pooled_layers); pooled > 0) {
    archive.put_integers("bert.pooled_layers", {&pooled, 1});
  }
  archive.put_floats("bert.epsilon", {&network_.shape.epsilon, 1});
  put_subwords(archive, "bert", vocabulary_);
  for (const std::string& block : network_.block_names()) archive.put_block(network_.block(block));
  return {};
}

std::shared_ptr<const Encoder> BertEncoder::compressed(const Pruning& /*pruning*/) const {
  if (network_.piece_embeddings.is_quantized()) return nullptr;
  Transformer smaller(network_.shape, [&](const std::string& block_name, Block::Shape shape) {
    Block block = network_.block(block_name);
    const bool is_small = shape.rows == 1 || block_name == network_.classifier.weights.name;
    if (is_small || block.is_quantized()) return block;
    const bool is_table = block_name.starts_with("bert.embeddings");
    return is_table ? block.quantized(true) : quantize_for_products(block);
  });
  return std::make_shared<BertEncoder>(vocabulary_, std::move(smaller));
}

}  // namespace trellis
