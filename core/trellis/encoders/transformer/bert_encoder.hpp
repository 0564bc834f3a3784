#pragma once

#include <trellis/encoders/encoder.hpp>
#include <trellis/encoders/transformer/transformer.hpp>

#include <memory>
#include <string_view>

namespace trellis {

/// Scores each word by what BERT, or one of its relatives, makes of its first piece.
class BertEncoder final : public Encoder {
 public:
  static constexpr std::string_view name = "bert";

  /// Packs `network`. Throws if the vocabulary does not fit it.
  BertEncoder(Subwords vocabulary, Transformer network);
  static std::shared_ptr<const Encoder> load(ArchiveReader& archive, const Settings& settings,
                                             int labels);

  const Subwords& vocabulary() const { return vocabulary_; }
  const Transformer& network() const { return network_; }

  std::string_view kind() const override { return name; }
  /// Throws if the network has no classifier.
  std::unique_ptr<Workspace> make_workspace() const override;
  void inspect(std::size_t /*top_count*/, Inspection& result) const override {
    result.note_weights(network_.piece_embeddings);
  }
  std::pair<const WordPiece*, const Block*> piece_embeddings() const override;
  Settings save(ArchiveWriter& archive) const override;
  /// Quantises the embeddings and the layers' matrices. It prunes nothing.
  std::shared_ptr<const Encoder> compressed(const Pruning& pruning) const override;

 private:
  Subwords vocabulary_;
  Transformer network_;
};

}  // namespace trellis
